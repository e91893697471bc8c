"""The numbers and drawings of the Learn page."""
