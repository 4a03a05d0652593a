defaults:
  - questions

_target_: datamodules.admin.AdminDataModule
name: admin
root: data/admin
validation: 0.1
split_by: question  # paraphrases keeps the questions on one cell together; table, those on one table
