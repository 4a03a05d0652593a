_target_: datamodules.corpus.CorpusDataModule
name: corpus
root: data/corpus
validation: 0.05      # the share of tables that is held out, by whole pages
max_validation: 5000  # tables
mask_share: 0.15
bert_mix: false       # true: 80% of the chosen tokens become [MASK], 10% a random token, and 10% stay
