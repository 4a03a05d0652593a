# @package _global_
# The paper's pretraining run.
defaults:
  - override /data: corpus
  - override /trainer: 8xa100

name: pretrain
checkpoint_every: 1000
backbone:
  name: google/tapas-base
  vocabulary: klue/bert-base
encoding:
  max_text_tokens: 256
head:
  kind: mlm
early_stopping:
  patience: 10
  min_delta: 0.001
loader:
  batch_size: 256
  max_batch_tokens: 16384
  workers: 4
optimizer:
  learning_rate: 5e-5
  warmup: 0.01
trainer:
  max_steps: 1_500_000
  val_check_interval: 10_000
  check_val_every_n_epoch: null
  log_every_n_steps: 100
