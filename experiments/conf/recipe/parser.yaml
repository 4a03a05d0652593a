# @package _global_
# The parser. It has no encoder; the other settings of `surface` apply only with head.losses=surface.
defaults:
  - surface

backbone:
  name: null
encoding:
  lexicon: false  # it has words of its own, which a TOML file here extends
head:
  losses: program
  decline_below: 0.5
  parser:
    word_dropout: 0.5
    feature_dropout: 0.25
data:
  unanswerable: 0.25
loader:
  batch_size: 48
optimizer:
  head_learning_rate: 3e-3
  weight_decay: 0.05
  warmup: 0.03
  max_gradient_norm: 2.0
trainer:
  max_epochs: 5
  check_val_every_n_epoch: ${trainer.max_epochs}
