defaults:
  - questions

_target_: datamodules.denotations.DenotationsDataModule
name: hitab
format: hitab
root: data/hitab
validation: 0.08  # the share of train's tables that is held out
