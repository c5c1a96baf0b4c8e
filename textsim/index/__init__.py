"""The stored index."""
