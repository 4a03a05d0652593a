defaults:
  - questions

_target_: datamodules.admin.AdminDataModule
name: admin
root: data/admin
validation: 0.1
split_by: question  # paraphrases keeps the questions on one cell together; table, those on one table
parts: false        # keep the answers that are parts of cells, which the paper drops; for head.spans=true
