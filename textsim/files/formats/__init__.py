"""One module for each format. ``base`` says what a reader is, and ``registry`` lists the formats."""
