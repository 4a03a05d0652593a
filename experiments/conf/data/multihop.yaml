_target_: datamodules.multihop.MultihopDataModule
name: multihop
root: data/multihop
language: en
templates: null   # a TOML file of more relations, rules and templates
validation: 0.12
generated: 700    # questions made from the templates, to learn plans from
