"""Words: how they are cut, compared and searched for, and the lexicon."""
