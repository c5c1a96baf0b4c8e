"""Reads the files that people have, and writes them back.

``source`` gives a file's bytes, and ``detect`` works out how they are laid out. A reader from ``formats`` gives the
rows in batches, and ``records`` joins the batches of all inputs into one table. ``writing`` copies that table's files
with an edit, or converts them.
"""
