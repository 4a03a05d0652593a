"""The check before a run, which finds all that is missing at once. It never imports Lightning or transformers."""
