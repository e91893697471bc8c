"""Reads, generates, downloads, splits and summarises corpora, in the formats that people have."""
