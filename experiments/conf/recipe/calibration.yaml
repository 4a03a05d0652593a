# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.777, 0.359]
  decline_below: 0.64
