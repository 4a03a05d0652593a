_target_: datamodules.korwikitq.KorWikiTQDataModule
name: korwikitq
root: data/korwikitq
validation: 0.1     # the share of train that is held out
split_by: question  # or table
extra_windows: 0    # windows without the answer that training also reads
