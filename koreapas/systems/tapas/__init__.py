"""TAPAS: its cell selection, its operations, and transformers' checkpoints."""
