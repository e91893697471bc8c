"""Text in and out: normalising, sentences, tokens and scripts."""
