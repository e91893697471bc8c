"""Nazar's own networks, run by LiteRT."""
