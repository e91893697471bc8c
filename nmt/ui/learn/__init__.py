"""The Learn page: a lesson of one idea a screen."""
