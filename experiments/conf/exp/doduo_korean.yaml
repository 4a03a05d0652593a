# @package _global_
# Recognising a Korean column from its cells. The types are the frequent headers of KorWikiTQ's tables.
defaults:
  - doduo_cpu

name: doduo_korean
backbone:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  layers: 3
data:
  root: data/korwikitq
  format: korwikitq
trainer:
  max_epochs: 5
