"""Blends a metric's score with a sentence model's cosine, so that both the wording and the meaning count."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textsim.errors import InputTypeError
from textsim.metrics.explanation import Contribution, Explanation, ModelPart
from textsim.metrics.formula import Statistics
from textsim.metrics.space import Space
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work
from textsim.scorers.scorer import Scorer
from textsim.scorers.vectors import VectorScorer
from textsim.search.blocks import BlockSearch
from textsim.search.found import Found, Search
from textsim.settings import Purpose, Settings
from textsim.text.tokenizer import Tokenizer
from textsim.text.words import without_ignored
from textsim.vectors.collection import Document, Matrix, Vectors, has_ready_tokens
from textsim.vectors.meanings import SentenceModel, meaning_vectors
from textsim.vectors.sides import Layout, Sides
from textsim.vectors.vectorising import Vocabulary


class Usual(NamedTuple):
    """What a kind of call does with a model, unless told otherwise. ``docs/models.md`` gives the reasons."""

    blend: float
    tokenizer: str


USUAL: dict[Purpose, Usual] = {
    "pair": Usual(0.7, "chars"),
    "scores": Usual(0.7, "chars"),
    "search": Usual(0.4, "chars"),
    "rank": Usual(0.4, "chars"),
    "dedup": Usual(0.3, "chars"),
    "match": Usual(0.3, "chars"),
    "cluster": Usual(0.7, "auto"),
}

SELECTIVE_FLOOR = 0.5
"""Under this floor so many pairs pass that scoring whole tiles is quicker than two searches."""
ROUNDING = 1e-9


def cosine_scorer(unit_vectors: Floats, layout: Layout, work: Work) -> VectorScorer:
    """The model's cosine alone."""
    cosine = METRICS["cosine"]
    formula = formula_of(cosine).fit(Statistics(unit_vectors.shape[1], None))
    return VectorScorer(Space(cosine, formula, unit_vectors, layout, work))


class BlendScorer(Scorer):
    """The score is ``(1 - blend) * wording + blend * meaning``, where the meaning is a cosine of ``vectors``."""

    def __init__(self, wording: Scorer, vectors: Floats, blend: float) -> None:
        self.wording, self.blend = wording, blend
        self.layout, self.work = wording.layout, wording.work
        self.meaning = cosine_scorer(vectors, self.layout, self.work)

    @property
    def symmetric(self) -> bool:
        return self.wording.symmetric

    @property
    def tile_size(self) -> int:
        return min(self.wording.tile_size, self.meaning.tile_size)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.wording.vocabulary

    def mix(self, wording: Floats, meaning: Floats) -> Floats:
        """The blended scores, in a form that gives exactly 1 where both are 1."""
        return wording + self.blend * (meaning - wording)

    def score(self, left: Positions, right: Positions) -> Floats:
        return self.mix(self.wording.score(left, right), self.meaning.score(left, right))

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self.mix(self.wording.grid(left, right), self.meaning.grid(left, right))

    def search(self, floor: float) -> Search:
        return BlendSearch(self, floor) if floor >= SELECTIVE_FLOOR else BlockSearch(self, floor)

    def explain(self, left: int, right: int) -> Explanation:
        rows = np.array([left]), np.array([right])
        wording, cosine = self.wording.explain(left, right), float(self.meaning.score(*rows)[0])
        score, own_share = float(self.score(*rows)[0]), 1 - self.blend
        model = ModelPart(weight=self.blend * cosine, cosine=cosine, blend=self.blend)
        return replace(
            wording,
            score=score,
            distance=1 - score,
            shared=tuple(Contribution(term, own_share * weight) for term, weight in wording.shared),
            rest=own_share * wording.rest + model.weight,
            model=model,
        )

    def side_by_side(self, unit_wording: Matrix, rows: Positions) -> Matrix:
        """Some rows' unit vectors of wording and of meaning, joined so that their dot products are blended cosines."""
        parts = np.sqrt(1 - self.blend) * unit_wording, np.sqrt(self.blend) * self.meaning.space.matrix[rows]
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")


class BlendSearch(Search):
    """A weighted mean reaches a floor only if one of its two parts does, so two quick searches find every pair."""

    def __init__(self, rows: BlendScorer, floor: float) -> None:
        self.rows, self.floor = rows, floor
        self.by_wording, self.by_meaning = (part.search(floor - ROUNDING) for part in (rows.wording, rows.meaning))

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        # A pair that both searches find is taken from the one whose part scores higher.
        for found in self.by_wording.pairs(left, right):
            yield self._rescored(found, wording_leads=True)
        for found in self._close_in_meaning(left, right):
            yield self._rescored(found, wording_leads=False)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        return BlockSearch(self.rows, self.floor).nearest(left, right, k)

    def _close_in_meaning(self, left: Positions, right: Positions | None) -> Iterator[Found]:
        needs_both_ways = right is None and not self.rows.symmetric
        return self.by_meaning.pairs(left, left if needs_both_ways else right)

    def _rescored(self, found: Found, wording_leads: bool) -> Found:
        wording = self.rows.wording.score(found.left, found.right)
        meaning = self.rows.meaning.score(found.left, found.right)
        found = found._replace(score=self.rows.mix(wording, meaning))
        return found.where((wording >= meaning) == wording_leads).at_least(self.floor)


def fit_blend(fit: Callable[[Sides, Settings], Scorer], sides: Sides, settings: Settings) -> Scorer:
    """What ``fit`` gives, blended with the model if the settings have one."""
    if settings.model is None:
        return fit(sides, settings)
    return blended(fit(sides, for_wording(sides, settings)), documents_of(sides), settings)


def for_wording(sides: Sides, settings: Settings) -> Settings:
    """The settings, with the tokenizer that suits the cosine beside a model if the user has chosen none."""
    if settings.model is None:
        return settings
    has_texts = not has_ready_tokens(documents_of(sides))
    is_open = settings.tokenizer is None and settings.vectorizer is None and str(settings.metric).lower() == "cosine"
    return replace(settings, tokenizer=USUAL[settings.purpose].tokenizer) if has_texts and is_open else settings


def blended(wording: Scorer, docs: list[Document], settings: Settings) -> BlendScorer:
    """A scorer of these documents, blended with the settings' model."""
    blend = USUAL[settings.purpose].blend if settings.blend is None else float(settings.blend)
    docs = ["" if empty else doc for doc, empty in zip(docs, wording.layout.empty.tolist(), strict=True)]
    if isinstance(tokenizer := settings.tokenizer, Tokenizer) and tokenizer.ignore:
        docs = [without_ignored(doc, tokenizer) if isinstance(doc, str) else doc for doc in docs]
    return BlendScorer(wording, meaning_vectors(docs, settings), blend)


def with_loaded_model(settings: Settings) -> Settings:
    """The settings with a model that remembers its vectors, for all the columns of one call to share."""
    return settings if settings.model is None else replace(settings, model=SentenceModel.of(settings.model))


def documents_of(sides: Sides) -> list[Document]:
    """Every row, for a model to read."""
    docs: list[Document] = []
    for side in sides:
        if isinstance(side.documents, Vectors):
            raise InputTypeError(f"A model reads texts, but {side.name} holds vectors already. Leave out model=.")
        docs += side.documents
    return docs
