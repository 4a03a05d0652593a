# @package _global_
# A model for the files in data.root, from generated questions and any in its questions.csv.
defaults:
  - /recipe: surface
  - override /data: own_files

name: adapt
encoding:
  programs: ${encoding.surface_features}
data:
  unanswerable: 0.2
trainer:
  max_epochs: 2
