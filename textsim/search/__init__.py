"""Threshold joins and top-k searches."""
