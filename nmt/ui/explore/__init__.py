"""The panels behind a page's Explore control."""
