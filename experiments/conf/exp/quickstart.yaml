# @package _global_
# A first model in a few minutes, from the embedded tables alone.
defaults:
  - /recipe: surface
  - override /data: quickstart

name: quickstart
trainer:
  max_epochs: 2
