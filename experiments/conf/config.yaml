# The defaults are the paper's method, but for its split. An experiment in exp/ is a small overlay on them.
defaults:
  - _self_
  - data: korwikitq
  - trainer: cpu

name: ???
seed: 0
output_dir: outputs/${name}
overwrite: false        # true starts again in a folder that holds a run, which stays until the new one is whole
checkpoint_every: 100   # steps between the checkpoints that a run resumes from
logger: auto            # wandb, csv, or auto: W&B under an agent or if WANDB_MODE is set
log_predictions: false  # true also sends the test questions and answers to W&B, except AI Hub's
compile: auto           # torch.compile: true, false, or auto for on CUDA
baseline: null          # a predictions.parquet to compare the run with
sweep_dir: null         # makes the run a point of a sweep, and sets output_dir
default_split: table    # of data.split_by; the paper's presets hold out a random tenth of the questions

backbone:
  name: ???             # a model folder or .ckpt of ours, or a transformers folder or hub id; for the parser, also default or null
  vocabulary: null      # read with this model's vocabulary instead of its own
  trim_vocabulary: false  # keep only the tokens of Korean and English
  layers: null          # keep only the first so many
  freeze_word_embeddings: false
  dropout: null         # null keeps the backbone's own
  vertical_layers: null # across the rows of the rows layout; null keeps the backbone's own

encoding:
  max_tokens: 512       # of one window
  max_text_tokens: 128  # of the question and title together
  title: false
  match_channels: false
  reset_positions: true # positions restart in each cell
  shortlist: false      # of a large table, read only the rows and columns that can matter
  snapshot_rows: 0      # with the surface head, the encoder reads only so many rows; 0 is all
  lexicon: false        # synonyms and abbreviations: true for ours, or a TOML file that extends them
  tapas_text: false     # find numbers, dates and empty cells as TAPAS does, in English only
  final_sep: true       # TAPAS has none
  layout: table         # or TaBERT's rows, DODUO's columns, or the multi-hop reader's passage
  cell_tokens: 32       # in the rows layout, of a name or a value; in the columns layout, of a column
  single_column: false  # in the columns layout, each column or pair is read alone
  character_ngrams: false  # in the columns layout, the head also gets a column's character n-grams

head:
  kind: granularity
  losses: cell+row+column  # any subset, or tapas, tapas_qa, span, surface, or program for the parser
  scores: null             # any subset; null is those that are trained
  decline_below: 0.35      # the confidence under which there is no answer
  calibrate: false         # fit the confidence and that threshold on the validation split
  calibration: null        # or give them: a slope and an intercept on the confidence's log-odds
  spans: false             # a second head picks the part of the chosen cell
  pool_columns: false      # the columns head adds the mean of a column's tokens to its [CLS]
  single_hop: false        # the multihop head as the baseline, which reads each paragraph alone
  tapas:                   # of the tapas_qa head
    operations: false      # NONE, SUM, AVERAGE and COUNT
    one_column: true       # choose a column, then cells within it
    temperature: 1.0       # of the cells' logits
    operation_temperature: 1.0
    positive_weight: 10.0  # of the answer's cells, without one_column
    operation_weight: 1.0
    answer_weight: 1.0
    huber_delta: 1.0
    answer_loss_cutoff: null         # an example whose Huber loss is above it teaches no operation
    cell_selection_preference: 0.5   # a number that is also a cell is computed above this probability
    average: ratio                   # or first_order, second_order
    gumbel_for_cells: false          # the answer loss samples the cells, by the Gumbel trick
    gumbel_for_operations: false     # and the operation
    normalise_answer_loss: false     # divide the result and the answer by the larger of them first
    selection_init_std: 0.002        # of new weights that choose cells and columns
  parser:
    members: 1             # scorers that learn apart and are averaged; a model that is trained further keeps its own
    size: 96               # of a word's vector
    max_features: 12000    # of words, and of queries
    dropout: 0.2
    word_dropout: 0.0      # of words, which are then known only by their kinds and links
    feature_dropout: 0.0   # of a query's features, the same for all the candidates of a question
    bias_penalty: 0.5      # draws the features' own weights toward the priors
    vector_penalty: 30.0   # and those that depend on the whole question
    missed_weight: 0.3     # of a question for which the search finds nothing right, and which it learns to decline
    hidden_weight: 0.03    # of learning to decline with the right candidates hidden
    width: 7               # of the beam
    runs: 20               # queries that are run for a question, at most
    training_runs: 40
    searches: 1.3          # times that training searches each question; loader.workers share the work

early_stopping:
  patience: null        # validations in a row that gain less than min_delta; null never stops early
  min_delta: 0.0

loader:
  batch_size: 64          # global: over all devices and accumulated passes
  max_batch_tokens: 8192  # in one forward pass on one device; lower it if memory runs out
  workers: 0

optimizer:
  learning_rate: 1e-5
  channel_learning_rate: null
  head_learning_rate: null
  weight_decay: 0.01
  warmup: 0.1
  max_gradient_norm: 1.0
