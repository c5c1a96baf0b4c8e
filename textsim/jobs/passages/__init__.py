"""Finds the passages that documents copy, and cuts repeated ones out."""
