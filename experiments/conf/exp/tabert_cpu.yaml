# @package _global_
# finetune_cpu's backbone, head and data, with TaBERT's layout and vertical attention.
defaults:
  - finetune_cpu

name: tabert_cpu
backbone:
  vertical_layers: 2
encoding:
  layout: rows
  snapshot_rows: 3
  cell_tokens: 10
  title: false  # every row would repeat it
