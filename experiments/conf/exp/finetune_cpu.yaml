# @package _global_
# The paper's losses and score on a small backbone, with match channels in place of table pretraining.
defaults:
  - /recipe: small

name: finetune_cpu
trainer:
  max_epochs: 2
