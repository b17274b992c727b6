"""Ranking text by its words: search terms, and BM25 over them."""
