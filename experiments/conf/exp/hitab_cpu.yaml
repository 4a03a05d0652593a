# @package _global_
# HiTab on a laptop: the parser, trained on answers alone.
defaults:
  - /recipe: parser
  - override /data: hitab

name: hitab_cpu
head:
  calibrate: false
  decline_below: 0.0
  parser:
    width: 10
    runs: 40
    training_runs: 40
    searches: 1.5
    word_dropout: 0.2
    feature_dropout: 0.15
    hidden_weight: 0.0
    missed_weight: 0.0
    vector_penalty: 5.0
data:
  unanswerable: 0.0
