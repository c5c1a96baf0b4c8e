"""Finds the phrases that say what each document is about."""
