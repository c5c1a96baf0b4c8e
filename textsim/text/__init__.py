"""Normalising and tokenizing.

A text passes three stages before it is split, each a list of steps that ``preparing.py`` chooses: ignored parts go,
characters are normalised, and words and numbers are respelled. ``splitting.py`` then finds the words and their n-grams.
For large input, ``spans.py`` does the same with kernels.
"""
