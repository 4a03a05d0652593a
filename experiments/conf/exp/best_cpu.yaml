# @package _global_
# The most accurate model that two cores can train within an hour.
defaults:
  - /recipe: surface

name: best_cpu
data:
  split_by: table
trainer:
  max_epochs: 3
