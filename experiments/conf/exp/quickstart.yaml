# @package _global_
# A small parser in a few minutes, from a part of the questions that the default model learns from.
defaults:
  - /recipe: parser
  - override /data: quickstart

name: quickstart
data:
  generated: 500
  written: 3500
