defaults:
  - cpu

accelerator: cuda
devices: 8
strategy: ddp
