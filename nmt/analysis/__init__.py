"""Questions about a result that need the model again."""
