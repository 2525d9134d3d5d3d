"""Ranks records for a text: by words (terms, BM25, confidence) and, in `semantic`, by meaning."""
