# @package _global_
# The default model, tuned to the files in data.root by generated questions and any in its questions.csv.
defaults:
  - /recipe: parser
  - override /data: own_files

name: adapt
backbone:
  name: default
head:
  calibrate: false  # generated questions would make it too sure, so it keeps the backbone's calibration
  decline_below: 0.6  # and the default model's threshold
  parser:
    searches: 1.0
data:
  generated: 1500
  written: ${data.generated}  # so that it does not forget how people ask
optimizer:
  head_learning_rate: 5e-4
trainer:
  max_epochs: 2
