# What every data set of questions takes.
extra_windows: 0   # windows without the answer that training also reads
labels: null       # train on only so many of the real questions
repeats: 1         # times that each real question occurs in an epoch
generated: 0       # questions to generate from the training tables
computed: 0        # and computed and follow-up ones, for a model that computes
written: 0         # of the freely written questions that ship with the library, for the parser
generated_parts: 0 # and ones on parts of cells, with head.spans
unanswerable: 0.0  # the share of questions that is also tried without its answer's row or column
templates: null    # a TOML file of more templates and synonyms
