"""Threads, progress and compilation."""
