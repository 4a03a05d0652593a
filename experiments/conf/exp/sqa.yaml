# @package _global_
# TAPAS's run on SQA: cells alone, with the previous answer as a channel.
defaults:
  - /recipe: tapas
  - override /data: sqa
  - override /trainer: 4xa6000

name: sqa
head:
  tapas:
    selection_init_std: 0.02
loader:
  batch_size: 128
optimizer:
  learning_rate: 1.25e-5
  warmup: 0.01
trainer:
  max_steps: 200_000
