# @package _global_
# The pretraining of `make paper`: two processes, for a few minutes.
defaults:
  - pretrain_cpu

name: pretrain_toy
output_dir: outputs/paper/pretrain
backbone:
  layers: 3
  trim_vocabulary: true
data:
  root: outputs/paper/corpus
trainer:
  devices: 2
  strategy: ddp
