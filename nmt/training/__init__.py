"""Trains a model. `job` reads the corpus before it loads Keras, so bad input fails quickly."""
