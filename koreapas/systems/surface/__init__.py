"""Our head for few labels: features of each cell beside the token states."""
