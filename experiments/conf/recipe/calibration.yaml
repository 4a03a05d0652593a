# @package _global_
# Of the default model. `make calibration` writes it.
head:
  calibration: [0.909, 0.585]
  decline_below: 0.6
