# @package _global_
# TAPAS as published, which exports to transformers.
backbone:
  name: google/tapas-base
encoding:
  tapas_text: true
  final_sep: false
head:
  losses: tapas_qa
  decline_below: 0.0
