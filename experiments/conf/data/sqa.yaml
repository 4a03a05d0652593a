defaults:
  - questions

_target_: datamodules.denotations.DenotationsDataModule
name: sqa
format: sqa
root: data/sqa
validation: 0.08  # the share of train's tables that is held out
