# @package _global_
# best_cpu's recipe for the full data, on GPUs.
defaults:
  - best_cpu
  - override /trainer: 4xa6000

name: best
backbone:
  name: FacebookAI/xlm-roberta-base
  layers: null
  dropout: null
data:
  generated: 20_000
optimizer:
  learning_rate: 2e-5
loader:
  batch_size: 64
  max_batch_tokens: 8192
