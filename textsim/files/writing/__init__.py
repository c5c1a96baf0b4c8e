"""Writes results and edited copies of the input: whole or not at all, and never over the input."""
