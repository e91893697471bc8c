"""Side-by-side measurements. They are run by hand, never as tests."""
