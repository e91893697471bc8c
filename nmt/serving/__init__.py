"""The processes that hold the models for the app, and the proxy that calls them."""
