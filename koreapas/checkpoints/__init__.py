"""The model folder, and weights from transformers."""
