# @package _global_
# Our most accurate recipe, for a few thousand labelled questions on a laptop.
defaults:
  - /recipe: surface

name: best_cpu
backbone:
  layers: 2
data:
  generated: 2000
trainer:
  max_epochs: 4
