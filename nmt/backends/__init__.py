"""The ways to run a model. Each implements the protocol in `base`."""
