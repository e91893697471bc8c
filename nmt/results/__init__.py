"""What a model returns, and the views of it."""
