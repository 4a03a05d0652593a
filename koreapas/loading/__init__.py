"""From stored weights to a Model, and back."""
