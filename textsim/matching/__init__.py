"""From scored rows to each row's partner in another collection. Start at ``selection``."""
