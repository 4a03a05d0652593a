defaults:
  - questions

_target_: datamodules.own_files.OwnFilesDataModule
name: own_files
root: data/own
generated: 8000
computed: ${data.generated}
repeats: 4
