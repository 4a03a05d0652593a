"""The Answer, and the way from a head's logits to it."""
