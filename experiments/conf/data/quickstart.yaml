_target_: datamodules.quickstart.QuickstartDataModule
name: quickstart
root: null
questions_per_table: 40
validation: 0.05
