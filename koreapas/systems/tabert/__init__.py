"""TaBERT: a snapshot of rows, and attention across them."""
