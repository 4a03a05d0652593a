"""The web page and the HTTP calls. Needs the extra [web]."""
