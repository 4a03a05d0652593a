"""What the systems that choose cells of a table share, from targets to the Answer."""
