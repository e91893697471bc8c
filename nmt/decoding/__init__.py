"""The search for an output, and its constraints, for any back end."""
