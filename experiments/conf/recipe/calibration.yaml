# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [1.0, 0.0]
  decline_below: 0.5
