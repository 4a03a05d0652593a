# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.906, 0.586]
  decline_below: 0.6
