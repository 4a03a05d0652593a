defaults:
  - questions

_target_: datamodules.admin.AdminDataModule
name: admin
root: data/admin
validation: 0.1
split_by: ${default_split}  # table, question, or paraphrases: the questions on one cell stay together
parts: false        # keep the answers that are parts of cells, which the paper drops; for head.spans=true
