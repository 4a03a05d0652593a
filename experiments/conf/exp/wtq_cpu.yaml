# @package _global_
# WikiTableQuestions on a laptop, by choosing among programs.
defaults:
  - /recipe: programs
  - override /data: wtq

name: wtq_cpu
trainer:
  max_epochs: 3
