# @package _global_
# What makes a model accurate with few labels. None of it is the paper's.
defaults:
  - small

checkpoint_every: 500
backbone:
  layers: 0  # its embeddings alone, which is nearly as accurate and much quicker
encoding:
  snapshot_rows: 2
  lexicon: true
head:
  losses: surface
  calibrate: true
data:
  unanswerable: 0.15
loader:
  batch_size: 16
optimizer:
  head_learning_rate: 2e-3
