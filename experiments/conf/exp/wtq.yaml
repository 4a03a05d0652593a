# @package _global_
# TAPAS's weakly supervised run on WikiTableQuestions. It was tuned to start from a model fine-tuned on SQA:
# from a fresh start the cutoff can silence the operations, so set it to null or give backbone.name=outputs/sqa.
defaults:
  - /recipe: tapas
  - override /data: wtq
  - override /trainer: 4xa6000

name: wtq
head:
  tapas:
    operations: true
    temperature: 0.0352513
    huber_delta: 0.121194
    answer_loss_cutoff: 0.664694
    cell_selection_preference: 0.207951
    selection_init_std: 0.0
loader:
  batch_size: 512
optimizer:
  learning_rate: 1.94e-5
  warmup: 0.12896
  max_gradient_norm: 10.0
trainer:
  max_steps: 50_000
