"""The processes that hold the app's models, the proxy that calls them, and adding a model."""
