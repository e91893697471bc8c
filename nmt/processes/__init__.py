"""Processes that hold the models and the training, so that the app itself never does."""
