"""Works out what the user did not say: the format, encoding, dialect and header of a file."""
