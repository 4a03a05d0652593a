# @package _global_
# The fine-tuning of `make paper`.
defaults:
  - finetune_cpu
  - override /data: toy

name: finetune_toy
backbone:
  name: outputs/paper/pretrain/model
trainer:
  max_epochs: 1
