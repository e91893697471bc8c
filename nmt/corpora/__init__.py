"""Corpora as people have them: reading, generating, downloading, splitting and surveying."""
