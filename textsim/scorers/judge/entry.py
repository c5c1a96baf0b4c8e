"""What other layers need of the judge before one is fitted."""

from textsim.text.tokenizer import Tokenizer

THRESHOLD = 0.5
"""Likelier the same than not."""


def heeds(tokenizer: object) -> bool:
    """Whether the judge accepts this ``tokenizer=``: None, "auto", or one that sets only ``fold`` and ``ignore``."""
    if isinstance(tokenizer, Tokenizer):
        return tokenizer == Tokenizer(fold=tokenizer.fold, ignore=tokenizer.ignore)
    return tokenizer is None or tokenizer == "auto"
