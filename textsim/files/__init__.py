"""Reading the files that people have, and writing them back. ``records.read`` and ``output.Outputs`` are the doors.

An ``Input`` gives a file's bytes. A format's ``Reader`` gives its rows in batches, as often as asked, and copies the
file with an ``Edit``. ``Records`` are the batches of all inputs, joined.
"""
