"""Multi-hop questions with evidence, from triples and paragraphs."""
