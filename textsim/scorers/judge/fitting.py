"""Fits the judge to the tables of one call."""

from collections.abc import Sequence
from dataclasses import replace

from textsim.errors import InputError
from textsim.runtime.arrays import Floats
from textsim.scorers.judge.classifier import Hearing
from textsim.scorers.judge.distinct_records import CellsByColumn, DistinctRecords
from textsim.scorers.judge.entry import heeds
from textsim.scorers.judge.explain import Witness
from textsim.scorers.judge.fields import Field
from textsim.scorers.judge.judge import Judge
from textsim.scorers.judge.meaning import Meaning
from textsim.scorers.judge.model import Model, shipped
from textsim.scorers.judge.predictions import Opinion
from textsim.scorers.judge.scorer import JudgeScorer
from textsim.scorers.judge.series import Series
from textsim.settings import AUTO, Settings
from textsim.tables.names import find_column, listed
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.meanings import meaning_vectors
from textsim.vectors.sides import UNNAMED, Side, Sides

CAUTION = 0.2
"""Taken from the log-odds within one table, since a wrong removal costs more than a missed one."""


def fit_judge(sides: Sides, settings: Settings) -> JudgeScorer:
    """Judge the candidates. A judge given as the metric brings its fields and habits; otherwise they are learnt."""
    crossed = sides.others is not None
    known = settings.metric.model if isinstance(settings.metric, Judge) else shipped(crossed)
    if known.crossed != crossed:
        known = _for_other_kind_of_call(known)
    tables = [_texts(side) for side in sides]
    docket = DistinctRecords.of(tables, _tokenizer(settings), settings.work, _found_in(sides, known.fields))

    hearing = Hearing.of(docket.rows, settings.work)
    company = hearing.first(known.forests.first)
    habits = known.habits or hearing.habits(company)
    log_odds = hearing.second(known.forests.second, company, habits)
    witnesses: list[Witness] = []
    if not crossed:
        witnesses.append(Series.of(hearing.measures, habits, log_odds))
        log_odds -= CAUTION
    if settings.model is not None and hearing.pairs.size:
        witnesses.append(Meaning.of(_meaning_vectors(sides, docket, settings), hearing, settings.blend))
    log_odds += sum(witness.weights for witness in witnesses)
    learnt = known._replace(fields=tuple(docket.fields), habits=habits)
    return JudgeScorer(sides, docket, learnt, Opinion(hearing, log_odds, known.correction), witnesses)


def _meaning_vectors(sides: Sides, docket: DistinctRecords, settings: Settings) -> Floats:
    """What the model makes of the compared cells of each distinct row."""
    texts: list[str] = []
    for side, names in zip(sides, zip(*docket.fields, strict=True), strict=False):
        compared = replace(side, columns={name: side.columns[name] for name in names if name is not None})
        texts += map(compared.shown, range(len(side)))
    return meaning_vectors([texts[row] for row in docket.first_copy], settings)


def _for_other_kind_of_call(known: Model) -> Model:
    """A judge of one table can match two of its kind, and the other way round. Only its columns carry over."""
    names = [field.left for field in known.fields if field.left is not None]
    fields = tuple(Field(name, None if known.crossed else name) for name in names)
    return shipped(not known.crossed)._replace(fields=fields)


def _texts(side: Side) -> CellsByColumn:
    return {name: column.texts(AUTO) for name, column in zip(side.columns, Sides(side).by_column(), strict=True)}


def _tokenizer(settings: Settings) -> Tokenizer:
    """The judge always folds, and of the user's tokenizer heeds what to ignore."""
    if settings.tokenizer is None:
        return Tokenizer(fold=True)
    if not heeds(settings.tokenizer):
        raise InputError(f'The metric "{AUTO}" finds its own words. Leave out the tokenizer, or set only its ignore.')
    return Tokenizer(fold=True, ignore=getattr(settings.tokenizer, "ignore", ()))


def _found_in(sides: Sides, fields: Sequence[Field]) -> list[Field]:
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
