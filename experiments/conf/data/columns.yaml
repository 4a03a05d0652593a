_target_: datamodules.columns.ColumnsDataModule
name: columns
root: data/columns
format: sotab            # or turl, columns (our own), or korwikitq (its headers are the types)
tasks: types+relations   # or one of them
validation: 0.08
shuffle_rows: false      # afresh in each epoch
