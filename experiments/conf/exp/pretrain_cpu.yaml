# @package _global_
# Table pretraining of the small backbone, on a laptop.
defaults:
  - /recipe: small
  - override /data: corpus

name: pretrain_cpu
encoding:
  title: false
  match_channels: false
  shortlist: false
head:
  kind: mlm
loader:
  max_batch_tokens: 4096
trainer:
  max_epochs: 1
