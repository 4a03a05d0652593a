# @package _global_
# The model that ships with the library: `make model`.
defaults:
  - /recipe: parser
  - /recipe/calibration
  - override /data: quickstart

name: default
head:
  calibrate: false
  parser:
    members: 2
    searches: 1.1
data:
  generated: 2000
  computed: 3000
  written: 100_000  # all
loader:
  workers: 2
