"""Text processing: normalisation, sentence splitting, tokenization and scripts."""
