# @package _global_
# The paper's fine-tuning run on KorWikiTQ.
defaults:
  - override /trainer: 4xa6000

name: finetune
default_split: question
backbone:
  name: outputs/pretrain/model
trainer:
  max_epochs: 20
