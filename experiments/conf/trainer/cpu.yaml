# Any argument of Lightning's Trainer can be added on the command line.
accelerator: cpu
devices: 1
precision: auto  # bf16 where the hardware has it, else fp32
num_sanity_val_steps: 0
log_every_n_steps: 10
enable_model_summary: false
