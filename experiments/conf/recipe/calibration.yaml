# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.756, 0.4]
  decline_below: 0.62
