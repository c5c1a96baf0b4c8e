"""What a call will do, decided once from its input and its options. Start at ``defaults``."""
