"""Other toolkits, run in their own environment on the weights of a Nazar Transformer."""
