"""The prefilter for sets of shingles, which runs before a shingle or a row leaves its partition.

Only four-byte hashes travel, to find out which of them occur twice. A document with too few of those has no partner,
and is never counted. A collision only makes a shingle look repeated.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from textsim.distributed.census import buckets_for, places_by_bucket
from textsim.distributed.cluster import Cluster
from textsim.distributed.counting import read_texts
from textsim.runtime.arrays import Array, Mask, Positions
from textsim.runtime.work import Work
from textsim.search.prefilter import OverlapBounds
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Document
from textsim.vectors.counting import text_blocks
from textsim.vectors.hashed_sets import HashedSets, Repeats, hash_sets
from textsim.vectors.token_finder import TokenFinder

Named = tuple[str, object]
"""What errors call a partition, and the partition: delayed, or on a worker."""


class Prefiltered(NamedTuple):
    """Partitions in which every document without a partner is blank, and what each document was before."""

    partitions: list[Named]
    lengths: Positions
    empty: Mask


class _Hashed(NamedTuple):
    sets: HashedSets
    lengths: Positions


def blank_unrepeated(
    cluster: Cluster, sides: Sequence[list[Named]], tokenizer: Tokenizer, bounds: OverlapBounds, work: Work
) -> Prefiltered | None:
    """Prefilter the partitions of one collection or two. None if some document is a list of ready tokens."""
    from dask.delayed import delayed

    named = [each for side in sides for each in side]
    texts = cluster.client.compute([delayed(partial(read_texts, name=name))(partition) for name, partition in named])
    hashed = [cluster.submit_first(_hash, each, tokenizer=tokenizer, work=work) for each in texts]
    outlines = cluster.gather([cluster.submit_first(_outline, each) for each in hashed], "Hashing")
    if any(outline is None for outline in outlines):
        return None
    lengths, sizes = np.hstack(outlines)

    n_buckets = buckets_for(np.dtype(np.uint32).itemsize * int(sizes.sum()))
    dealt = [cluster.split(cluster.submit(_deal, each, n_buckets=n_buckets), n_buckets) for each in hashed]
    find = partial(_find_repeated, n_of_docs=len(sides[0]))
    answers = [cluster.split(cluster.submit(find, *bucket), len(named)) for bucket in zip(*dealt, strict=True)]
    is_candidate = [
        cluster.submit(_candidates, *inputs, bounds=bounds) for inputs in zip(hashed, *answers, strict=True)
    ]
    remaining = [cluster.submit(_only, *both) for both in zip(texts, is_candidate, strict=True)]
    return Prefiltered([(name, each) for (name, _), each in zip(named, remaining, strict=True)], lengths, sizes == 0)


def _hash(docs: list[Document], *, tokenizer: Tokenizer, work: Work) -> _Hashed | None:
    if not all(isinstance(doc, str) for doc in docs):
        return None
    finder, texts, lengths = TokenFinder(tokenizer), cast(list[str], docs), np.fromiter(map(len, docs), np.int64)
    blocks = work.map(lambda block: hash_sets(finder.spans(texts[block])), text_blocks(lengths))
    nothing = HashedSets(np.empty(0, np.int64), np.empty(0, np.uint32))
    return _Hashed(HashedSets(*map(np.concatenate, zip(nothing, *blocks, strict=True))), lengths)


def _outline(hashed: _Hashed | None) -> Positions | None:
    return None if hashed is None else np.stack([hashed.lengths, hashed.sets.sizes])


def _deal(hashed: _Hashed, *, n_buckets: int) -> list[Array]:
    hashes = hashed.sets.hashes
    return [hashes[places] for places in places_by_bucket(hashes, n_buckets)]


def _find_repeated(*pieces: Array, n_of_docs: int) -> list[Array]:
    """For each partition's hashes in one bucket, a bit that says whether a partner may have that hash too."""
    repeats = Repeats(2 * sum(map(len, pieces)))  # a bucket is small, so it can afford fewer collisions
    for number, hashes in enumerate(pieces):
        repeats.add(hashes, of_others=number >= n_of_docs)
    return [np.packbits(repeats.levels(hashes, crossed=n_of_docs < len(pieces)) > 0) for hashes in pieces]


def _candidates(hashed: _Hashed, *answers: Array, bounds: OverlapBounds) -> Mask:
    sets = hashed.sets
    is_repeated = np.empty(len(sets.hashes), bool)
    for places, bits in zip(places_by_bucket(sets.hashes, len(answers)), answers, strict=True):
        is_repeated[places] = np.unpackbits(bits, count=len(places))
    n_repeated = sets.totals(is_repeated)
    return np.asarray((n_repeated > 0) & (n_repeated >= bounds.weak * sets.sizes))


def _only(texts: list[str], chosen: Mask) -> list[str]:
    return [text if is_chosen else "" for text, is_chosen in zip(texts, chosen.tolist(), strict=True)]
