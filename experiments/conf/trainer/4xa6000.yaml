defaults:
  - cpu

accelerator: cuda
devices: 4
strategy: ddp
