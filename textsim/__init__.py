"""Exact text similarity and near-duplicate search."""
