"""Table-text mapping, and the sharded pretraining corpus."""
