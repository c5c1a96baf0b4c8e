"""Whether one text is a copy of another, and which pairs of a collection are worth asking that about."""
