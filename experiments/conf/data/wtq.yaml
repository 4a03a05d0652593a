defaults:
  - questions

_target_: datamodules.denotations.DenotationsDataModule
name: wtq
format: wtq
root: data/wtq
validation: 0.08  # the share of train's tables that is held out
