# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.87, 0.615]
  decline_below: 0.61
