# @package _global_
# SQA on a laptop: the parser, trained on answers alone.
defaults:
  - /recipe: parser
  - override /data: sqa

name: sqa_cpu
head:
  calibrate: false
  decline_below: 0.0
  parser:
    width: 10
    runs: 80
    training_runs: 80
    searches: 2.0
    word_dropout: 0.2
    feature_dropout: 0.15
    hidden_weight: 0.0
    missed_weight: 0.0
    vector_penalty: 10.0
data:
  unanswerable: 0.0
