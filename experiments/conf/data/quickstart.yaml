defaults:
  - questions

_target_: datamodules.quickstart.QuickstartDataModule
name: quickstart
root: null
generated: 8000
computed: ${data.generated}
