# @package _global_
# DODUO as published, on the WikiTable files.
defaults:
  - override /data: columns

name: doduo
backbone:
  name: google-bert/bert-base-uncased
encoding:
  layout: columns
head:
  kind: columns
data:
  format: turl
loader:
  batch_size: 16
optimizer:
  learning_rate: 5e-5
  warmup: 0.0
trainer:
  accelerator: auto
  max_epochs: 30
