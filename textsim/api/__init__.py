"""The calls whose results can be reviewed and reported: ``dedup``, ``match`` and ``passages``."""
