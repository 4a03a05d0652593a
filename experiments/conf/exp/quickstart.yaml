# @package _global_
# A first model in a few minutes, from the embedded tables alone.
defaults:
  - /recipe: surface
  - override /data: quickstart

name: quickstart
encoding:
  programs: ${encoding.surface_features}
data:
  unanswerable: 0.2
trainer:
  max_epochs: 2
