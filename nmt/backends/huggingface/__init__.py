"""Models of the transformers library, run by PyTorch. No remote code is ever run."""
