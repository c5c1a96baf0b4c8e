"""Runs of consecutive words that documents share. Copied passages and boilerplate are both made of them.

Lengths are counted in halves: a word weighs 2, and a character of an unspaced script weighs 1.
"""
