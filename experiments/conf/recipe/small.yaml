# @package _global_
# What the presets for a laptop share: a small multilingual backbone, and rates that suit it.
backbone:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  layers: 6
  freeze_word_embeddings: true
  dropout: 0.0
encoding:
  title: true
  match_channels: true
  shortlist: true
  reset_positions: false  # the backbone learnt to read with running positions
loader:
  batch_size: 8
  max_batch_tokens: 2048
optimizer:
  learning_rate: 1e-4
  channel_learning_rate: 4e-4
