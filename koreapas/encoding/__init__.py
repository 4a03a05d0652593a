"""Examples to tokens, channels and packed batches, in NumPy."""
