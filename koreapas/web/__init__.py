"""The web page and its HTTP call. Needs the extra [web]."""
