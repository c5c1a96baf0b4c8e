"""From scored rows to groups of duplicates. Start at ``pipeline``."""
