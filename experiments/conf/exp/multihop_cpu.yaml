# @package _global_
# A reader that plans a question's hops and takes them one at a time, from a pretrained extractive reader.
defaults:
  - override /data: multihop

name: multihop_cpu
checkpoint_every: 500
backbone:
  name: distilbert/distilbert-base-cased-distilled-squad
  freeze_word_embeddings: true
  dropout: 0.0
encoding:
  layout: passage
  max_tokens: 256
  max_text_tokens: 64
head:
  kind: multihop
loader:
  batch_size: 16
  max_batch_tokens: 2048
optimizer:
  learning_rate: 5e-5
  head_learning_rate: 2e-3
trainer:
  max_epochs: 3
