"""The ways to score a pair. ``scorer.py`` says what one must do, and ``table.py`` lists them."""
