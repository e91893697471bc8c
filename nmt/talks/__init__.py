"""Prepared views: their file, and running the models for one."""
