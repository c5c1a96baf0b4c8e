"""Fits the judge to the tables of one call."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from textsim.errors import InputError
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.runs import pairs_within_runs, places_in_runs
from textsim.runtime.work import Work
from textsim.scorers.judge.blocking import block
from textsim.scorers.judge.classifier import Classifier, Guess, estimate_table_rates
from textsim.scorers.judge.distinct_records import CellsByColumn, DistinctRecords, Field
from textsim.scorers.judge.entry import heeds
from textsim.scorers.judge.fields import align_columns
from textsim.scorers.judge.graph_features import MOST_ONWARD
from textsim.scorers.judge.judge import Judge
from textsim.scorers.judge.meaning import Meaning
from textsim.scorers.judge.model import Model, shipped
from textsim.scorers.judge.pair_keys import rows_of
from textsim.scorers.judge.precedents import Precedents
from textsim.scorers.judge.predictions import Predictions
from textsim.scorers.judge.prose import Prose
from textsim.scorers.judge.rivals import Rivals
from textsim.scorers.judge.scorer import Adjustment, JudgeScorer
from textsim.scorers.judge.sources import Sources
from textsim.search.found import NOTHING, Found
from textsim.settings import AUTO, Settings
from textsim.tables.names import find_column, listed
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.meanings import meaning_vectors
from textsim.vectors.sides import UNNAMED, Side, Sides

ABUNDANCE = 1.8
"""The log-odds that a pair gains, as the share of rows with a duplicate or a partner goes from none to all."""
USUAL_SHARE = {False: 0.15, True: 0.5}
"""In one table and in two. Where there are fewer, a pair needs more evidence than the networks ask for."""
OLD_ROWS_SEARCHED = 300
"""Of the rows that an earlier run has grouped, so many are searched again, to show how duplicates differ."""


def fit_judge(sides: Sides, settings: Settings) -> JudgeScorer:
    """Judge the candidates. A judge given as the metric brings its fields and rates; otherwise they are learnt."""
    model, work = _model_for(sides, settings), settings.work
    tables = [_texts(side) for side in sides]
    fields = _saved_fields_in(sides, model.fields) or align_columns(tables, work)
    distinct = DistinctRecords.of(tables, fields, _tokenizer(settings), work)
    records = distinct.records

    classifier, guess = _first_guess(sides, distinct, model, work)
    graph = classifier.graph(guess.links)
    guessed_rates = model.guessed_rates or classifier.estimate_rates(guess, graph)
    log_odds = classifier.collective(model.collective, guess, graph, guessed_rates)
    log_odds += ABUNDANCE * (guessed_rates.duplicate_share - USUAL_SHARE[records.crossed])

    compared, pairs = guess.compared, guess.compared.pairs
    adjustments: list[Adjustment] = [] if records.crossed else [Rivals.of(graph, guess.links, log_odds, work)]
    del graph, guess
    if sides.sources is not None and not records.crossed:
        adjustments.append(Sources.of(sides.sources, distinct.distinct_row, pairs, log_odds))
    if settings.model is not None and pairs.size:
        vectors, are_near = _meaning_vectors(sides, distinct, settings), classifier.context.are_near(*pairs)
        adjustments.append(Meaning.of(vectors, pairs, are_near, settings.blend))
    log_odds += sum(each.weights for each in adjustments)
    # Those are independent. Each of the next two sets a ceiling, and so must see the log-odds so far.
    adjustments.append(Precedents.of(records, fields, compared, log_odds, model.guessed_rates))
    log_odds += adjustments[-1].weights
    if sides.docs.prose:
        adjustments.append(Prose.of(sides, distinct, pairs, log_odds, _tokenizer(settings)))
        log_odds += adjustments[-1].weights

    learnt = model._replace(fields=tuple(fields), table_rates=classifier.rates, guessed_rates=guessed_rates)
    predictions = Predictions(records, compared, log_odds, model.correction)
    return JudgeScorer(sides, distinct, learnt, predictions, adjustments, _coincidences(sides, distinct), work)


def _first_guess(sides: Sides, distinct: DistinctRecords, model: Model, work: Work) -> tuple[Classifier, Guess]:
    records = distinct.records
    candidates = block(records, work, _rows_to_search(sides, distinct))
    rates = model.table_rates or estimate_table_rates(records, candidates)
    classifier = Classifier(records, candidates.context, rates, work, _earlier_links(sides, distinct, candidates.keys))
    return classifier, classifier.first_guess(model.pairwise, candidates)


def _model_for(sides: Sides, settings: Settings) -> Model:
    """A judge of one table can match two of its kind, and the other way round. Only its columns carry over."""
    model, crossed = (
        settings.metric.model if isinstance(settings.metric, Judge) else shipped(),
        sides.others is not None,
    )
    if model.crossed == crossed:
        return model
    names = [field.left for field in model.fields if field.left is not None]
    fields = tuple(Field(name, name if crossed else None) for name in names)
    return Model(model.pairwise, model.collective, fields, crossed)


def _rows_to_search(sides: Sides, distinct: DistinctRecords) -> Positions | None:
    """The distinct rows whose candidates are sought, if not all."""
    if sides.earlier_groups is None or distinct.records.crossed:
        return None
    sample = distinct.records.left[:: 1 + len(distinct.records) // OLD_ROWS_SEARCHED]
    return np.union1d(distinct.distinct_row[sides.earlier_groups < 0], sample)


def _earlier_links(sides: Sides, distinct: DistinctRecords, candidates: Positions) -> Found:
    """The pairs within each earlier group that has a row among the candidates."""
    if sides.earlier_groups is None or distinct.records.crossed:
        return NOTHING
    group = np.full(len(distinct.records), -1)
    np.maximum.at(group, distinct.distinct_row, sides.earlier_groups)
    rows = np.flatnonzero((group >= 0) & np.isin(group, group[np.concatenate(rows_of(candidates))]))
    rows = rows[np.argsort(group[rows], kind="stable")]
    rows = rows[places_in_runs(group[rows]) < MOST_ONWARD]
    left, right = pairs_within_runs(group[rows])
    return Found(rows[left], rows[right], np.ones(len(left)))


def _coincidences(sides: Sides, distinct: DistinctRecords) -> Positions:
    """With no ids, equal rows are duplicates however little they tell."""
    if not sides.docs.has_ids or distinct.records.crossed or distinct.records.n_fields == 1:
        return np.empty(0, np.int64)
    return np.setdiff1d(np.flatnonzero(distinct.coincidences()[distinct.distinct_row]), distinct.first_copy)


def _meaning_vectors(sides: Sides, distinct: DistinctRecords, settings: Settings) -> Floats:
    """What the model makes of the compared cells of each distinct row."""
    texts: list[str] = []
    for side, names in zip(sides, zip(*distinct.fields, strict=True), strict=False):
        compared = replace(side, columns={name: side.columns[name] for name in names if name is not None})
        texts += map(compared.shown, range(len(side)))
    return meaning_vectors([texts[row] for row in distinct.first_copy], settings)


def _texts(side: Side) -> CellsByColumn:
    return {name: column.texts(AUTO) for name, column in zip(side.columns, Sides(side).by_column(), strict=True)}


def _tokenizer(settings: Settings) -> Tokenizer:
    """The judge always folds, and of the user's tokenizer heeds what to ignore."""
    if settings.tokenizer is None:
        return Tokenizer(fold=True)
    if not heeds(settings.tokenizer):
        raise InputError(f'The metric "{AUTO}" finds its own words. Leave out the tokenizer, or set only its ignore.')
    return Tokenizer(fold=True, ignore=getattr(settings.tokenizer, "ignore", ()))


def _saved_fields_in(sides: Sides, fields: Sequence[Field]) -> list[Field]:
    """A saved judge's fields, as these tables spell their names."""
    names_by_side = [_columns_in(side, names) for side, names in zip(sides, zip(*fields, strict=True), strict=False)]
    return [Field(*names) for names in zip(*names_by_side, strict=True)]


def _columns_in(side: Side, wanted: Sequence[str | None]) -> list[str | None]:
    if len(wanted) == len(side.columns) == 1 and UNNAMED in (*wanted, *side.columns):  # texts, and a lone column
        return list(side.columns)
    found = {name: find_column(side.columns, name) for name in wanted if name is not None}
    if missing := [name or "texts" for name, column in found.items() if column is None]:
        raise InputError(
            f"The judge compares columns that {side.name} lacks: {listed(missing)}."
            f' Rename or add them, or judge afresh with the metric "{AUTO}".'
        )
    return [None if name is None else found[name] for name in wanted]
