# @package _global_
# A first model in a few minutes, from the embedded tables alone.
defaults:
  - /recipe: surface
  - override /data: quickstart

name: quickstart
encoding:
  programs: true
trainer:
  max_epochs: 2
