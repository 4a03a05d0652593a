"""From a result to a picture. Drawing needs the extra [charts]."""
