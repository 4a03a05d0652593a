# @package _global_
# What a data set can be solved without: each paragraph is read alone, with the whole question.
defaults:
  - multihop_cpu

name: multihop_single_hop
head:
  single_hop: true
optimizer:
  head_learning_rate: null
trainer:
  max_epochs: 1
