"""Whole tasks built on the searches: dedup, match and cluster."""
