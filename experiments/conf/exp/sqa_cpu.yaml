# @package _global_
# SQA on a laptop, by choosing among programs.
defaults:
  - /recipe: programs
  - override /data: sqa

name: sqa_cpu
trainer:
  max_epochs: 2
