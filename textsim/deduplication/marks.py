"""A dedup's result as columns beside its input."""

from collections.abc import Iterable, Mapping, Sequence, Set

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Floats, Positions
from textsim.vectors.sides import Side, Sides

Ids = Iterable[object] | None


def marks(
    labels: Positions, removed: Positions, scores: Floats, sides: Sides, ids: Ids, against_ids: Ids
) -> dict[str, list[object]]:
    """Each row's group, whether it is kept, and its score if it is not."""
    is_crossed = sides.others is not None
    own_ids = read_ids("ids", ids, sides.docs)
    keeper_ids = read_ids("against_ids", against_ids, sides.partners) if is_crossed else own_ids
    score_of = dict(zip(removed.tolist(), scores.round(6).tolist(), strict=True))
    kept = [row not in score_of for row in range(len(labels))]
    # The two collections may share ids, so a kept row's own would seem to name a group of the other.
    groups = [None if stays and is_crossed else keeper_ids[at] for at, stays in zip(labels.tolist(), kept, strict=True)]
    return {"group": groups, "kept": list(kept), "score": list(map(score_of.get, range(len(labels))))}


def read_ids(name: str, ids: Ids, side: Side) -> Sequence[object]:
    """What to call each row: the ids given by the parameter ``name``, or else its label, or else its position."""
    count = len(side)
    if ids is None:
        return range(count) if side.labels is None else side.labels
    if isinstance(ids, str | bytes | Mapping | Set) or not isinstance(ids, Iterable):
        raise InputTypeError(f"{name} must be a list with an id for each document, not {type(ids).__name__}.")
    names = list(ids)
    if len(names) != count:
        raise InputError(f"{name} has {len(names):,} ids for {count:,} documents. Give one for each, in their order.")
    return names
