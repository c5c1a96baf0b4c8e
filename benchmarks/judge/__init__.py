"""Fits the judge behind ``metric="auto"``, and measures it."""
