# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.739, 0.462]
  decline_below: 0.64
