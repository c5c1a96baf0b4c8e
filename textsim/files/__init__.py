"""Reading the files that people have, and writing them back. ``records.read`` and ``output.Outputs`` are the doors."""
