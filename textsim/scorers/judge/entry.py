"""What other layers need of the judge before one is fitted. Its kernels load only when it is."""

from textsim.scorers.scorer import Scorer
from textsim.settings import Settings
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.sides import Sides

THRESHOLD = 0.5
"""Likelier the same than not."""


def fit_judge(sides: Sides, settings: Settings) -> Scorer:
    """The scorer of ``metric="auto"``."""
    from textsim.scorers.judge.fitting import fit_judge

    return fit_judge(sides, settings)


def heeds(tokenizer: object) -> bool:
    """Whether the judge accepts this ``tokenizer=``: None, "auto", or one that sets only ``fold`` and ``ignore``."""
    if isinstance(tokenizer, Tokenizer):
        return tokenizer == Tokenizer(fold=tokenizer.fold, ignore=tokenizer.ignore)
    return tokenizer is None or tokenizer == "auto"
