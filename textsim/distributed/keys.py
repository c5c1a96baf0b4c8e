"""``same=`` and ``same_numbers=`` on a cluster: workers spell the keys, and the client gets a number for each."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, itemgetter
from sys import getsizeof
from typing import Any, NamedTuple, Self

import numpy as np

from textsim.constraints.blocking_keys import Spelling, given_keys, key_numbers, key_text
from textsim.distributed import census
from textsim.distributed.cluster import Cluster
from textsim.distributed.counting import read_texts
from textsim.distributed.partitions import is_dask, partitions
from textsim.errors import InputError
from textsim.planning.tables import Same
from textsim.runtime.arrays import Positions
from textsim.search.keyed import BLANK, Keys
from textsim.settings import CollectionLike


@dataclass(frozen=True)
class Agreement:
    """What must be equal. Each of ``columns`` is in a form that ``same=`` takes."""

    columns: Sequence[Same] = ()
    same_numbers: bool = False

    @classmethod
    def of(cls, same: Same, same_numbers: bool) -> Self:
        """From the public keywords."""
        is_left_out = same is None or (not is_dask(same) and isinstance(same, Sized) and not len(same))
        return cls([] if is_left_out else [same], same_numbers)

    def keys(
        self, cluster: Cluster, named: Mapping[str, CollectionLike], sizes: Mapping[str, int], spelling: Spelling
    ) -> Keys | None:
        """The keys of all the rows of the named collections, which have these sizes."""
        columns = [_given(cluster, column, sizes, spelling) for column in self.columns]
        if self.same_numbers:
            documents = [each for name in sizes for each in partitions(named[name], name)]
            tasks = [(partial(_numbers, name=name, spelling=spelling), part) for name, part in documents]
            columns.append(np.concatenate(_numbered(cluster, tasks)) + 1)  # having no numbers is a value, not a blank
        return np.column_stack(columns) if columns else None


def _given(cluster: Cluster, same: Any, sizes: Mapping[str, int], spelling: Spelling) -> Positions:
    collections = list(same) if isinstance(same, tuple | list) and any(map(is_dask, same[:2])) else [same]
    if not any(map(is_dask, collections)):
        return key_numbers(given_keys(same, sizes), spelling.key)
    if len(collections) != len(sizes) or not all(
        is_dask(each) and getattr(each, "ndim", 1) == 1 for each in collections
    ):
        raise InputError(f"On the cluster, same= takes a Dask bag or series of keys for each of {' and '.join(sizes)}.")
    sides = [list(collection.to_delayed()) for collection in collections]
    numbers = iter(_numbered(cluster, [(partial(_keys, spelling=spelling), part) for side in sides for part in side]))
    by_side = [np.concatenate([np.empty(0, np.int64), *(next(numbers) for _ in side)]) for side in sides]
    for keys, (name, size) in zip(by_side, sizes.items(), strict=True):
        if len(keys) != size:
            raise InputError(f"same= must hold a key for each document: {size:,} for {name}. It has {len(keys):,}.")
    return np.concatenate(by_side)


class _Spelled(NamedTuple):
    """A partition's distinct keys, and which of them each row has."""

    distinct: census.KeyCounts
    key_of_row: Positions


def _numbered(cluster: Cluster, tasks: Sequence[tuple[Callable[[Any], _Spelled], object]]) -> list[Positions]:
    """For each partition, a number for the key of each row, which equal keys share across partitions."""
    from dask.delayed import delayed

    spelled = cluster.client.compute([delayed(spell)(partition) for spell, partition in tasks])
    distinct = [cluster.submit(attrgetter("distinct"), each) for each in spelled]
    keys_of_rows = cluster.gather([cluster.submit(attrgetter("key_of_row"), each) for each in spelled], "Reading keys")
    censuses = census.take_census(
        cluster, distinct, sum(cluster.gather([cluster.submit(getsizeof, d) for d in distinct]))
    )
    numbers = cluster.gather([cluster.submit(itemgetter(0), each) for each in censuses])
    return [np.append(each, BLANK)[key_of_row] for each, key_of_row in zip(numbers, keys_of_rows, strict=True)]


def _keys(partition: Iterable[object], *, spelling: Spelling) -> _Spelled:
    texts = list(map(key_text, partition))
    spellings = {text: spelling.key(text) for text in set(texts)}
    return _distinct(map(spellings.__getitem__, texts))


def _numbers(partition: object, *, name: str, spelling: Spelling) -> _Spelled:
    return _distinct(map(spelling.numbers, read_texts(partition, name)))


def _distinct(keys: Iterable[str]) -> _Spelled:
    """The empty key is left out, and its rows have the place -1."""
    places = {"": -1}
    key_of_row = np.fromiter((places.setdefault(key, len(places) - 1) for key in keys), np.int64)
    del places[""]
    return _Spelled(census.KeyCounts.of(places, np.ones(len(places), np.int64)), key_of_row)
