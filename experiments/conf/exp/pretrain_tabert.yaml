# @package _global_
# TaBERT's pretraining on our corpus, less the tables with no header.
defaults:
  - override /data: corpus

name: pretrain_tabert
checkpoint_every: 1000
backbone:
  name: google-bert/bert-base-multilingual-cased
  vertical_layers: 3
encoding:
  layout: rows
  snapshot_rows: 3
  cell_tokens: 20
  shortlist: true
head:
  kind: tabert
loader:
  batch_size: 64
  max_batch_tokens: 4096
optimizer:
  learning_rate: 4e-5
trainer:
  accelerator: auto
  max_epochs: 10
