# @package _global_
# Both SOTAB tasks, on a laptop.
defaults:
  - /recipe: small
  - override /data: columns

name: doduo_cpu
checkpoint_every: 500
backbone:
  name: sentence-transformers/all-MiniLM-L6-v2
encoding:
  layout: columns
  title: false
  match_channels: false
  shortlist: false
  cell_tokens: 24
  character_ngrams: true
head:
  kind: columns
  pool_columns: true
data:
  shuffle_rows: true
loader:
  batch_size: 16
optimizer:
  head_learning_rate: 2e-3
trainer:
  max_epochs: 6
