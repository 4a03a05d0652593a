# The paper's loss and inference ablations (Figure 6 and Table 6). See docs/reproduce.md.
# Its 210 points share 30 trainings. Each starts from outputs/pretrain/model, unless backbone.name is set.
#   With W&B:  wandb sweep sweep.yaml, then wandb agent ID
#   Without:   koreapas-train --sweep sweep.yaml
name: koreapas-granularities
project: koreapas
program: experiments/run.py
method: grid
metric:
  name: test/em
  goal: maximize
command:
  - ${env}
  - ${interpreter}
  - ${program}
  - +exp=finetune
  - sweep_dir=outputs/sweep
  - ${args_no_hyphens}
parameters:
  data:
    values: [korwikitq, admin]
  head.losses:
    values: [cell+row+column, tapas, cell, cell+row, cell+column]
  # Points that differ only here share one trained model.
  head.scores:
    values: [cell+row+column, cell, row, column, cell+row, cell+column, row+column]
  seed:
    values: [0, 1, 2]
