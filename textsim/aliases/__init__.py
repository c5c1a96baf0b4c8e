"""Finds the tags that are one tag under several names."""
