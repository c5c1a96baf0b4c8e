"""Scores of pairs, matrices, searches and k-means, and what all results share."""
