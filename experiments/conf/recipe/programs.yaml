# @package _global_
# For English questions whose answers are sets or computed.
defaults:
  - small

checkpoint_every: 500
backbone:
  name: sentence-transformers/all-MiniLM-L6-v2
encoding:
  title: false
  programs: true
  snapshot_rows: 1
head:
  losses: program
  decline_below: 0.0
loader:
  batch_size: 16
optimizer:
  head_learning_rate: 1e-3
