defaults:
  - questions

_target_: datamodules.korwikitq.KorWikiTQDataModule
name: korwikitq
root: data/korwikitq
validation: 0.1     # the share of train that is held out
split_by: ${default_split}  # table, or question
