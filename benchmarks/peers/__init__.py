"""Peers that run in their own environment, on the very weights of a Nazar Transformer."""
