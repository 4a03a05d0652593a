# @package _global_
# The paper's fine-tuning run on the administrative documents.
defaults:
  - finetune
  - override /data: admin

name: finetune_admin
