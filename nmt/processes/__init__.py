"""Processes that hold TensorFlow, so that the app itself never does."""
