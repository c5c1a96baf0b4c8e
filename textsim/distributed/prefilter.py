"""The prefilter of ``search/prefilter.py`` on a cluster: it sorts rows into groups, between which there is no pair.

Each task links the lists of one share of the terms. It needs only the rows listed under those terms, and of each only
the rare start, from its first such term on. Every partition is dealt out in one go, and every piece is read once. Dask
writes a value to disk again each time that it has been read back, so what matters is how often data is read.
"""

from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np

from textsim.distributed.census import places_by_bucket
from textsim.distributed.cluster import Future
from textsim.distributed.corpus import Corpus
from textsim.distributed.counting import NumberedRows
from textsim.errors import LimitError
from textsim.metrics.formula import Formula
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import Work
from textsim.search.found import Found
from textsim.search.graph import components
from textsim.search.prefilter import ALONE, OverlapBounds, Prefixes, find_groups
from textsim.search.prefilter_kernels import REST
from textsim.tuning import tuning

SAMPLES_A_SHARE = 128


class _Shares(NamedTuple):
    """Ranges of terms whose lists are about equally long."""

    ends: Positions
    """The term after the last of each."""
    are_crowded: Mask


class _Entries(NamedTuple):
    """Wherever a row is listed under a term: the row, that term's place, and the row's remainder from there."""

    rows: Positions
    places: Positions
    remainders: Floats


def grouped(corpus: Corpus, formula: Formula, bounds: OverlapBounds, share_size: float, most_values: float) -> Corpus:
    """The corpus with its groups, and only the rows that are in one. Unchanged if over ``most_values`` would travel."""
    cluster, stride = corpus.cluster, ceil(share_size / SAMPLES_A_SHARE)
    prefixes = [
        cluster.submit(_cut, partition, start=start, formula=formula, first_shared=corpus.first_shared, bounds=bounds)
        for partition, start in zip(corpus.partitions, corpus.starts, strict=False)
    ]
    sampling = [cluster.submit_first(_sample_terms, each, bounds=bounds, stride=stride) for each in prefixes]
    sample = np.sort(np.concatenate(cluster.gather(sampling, "Ranking terms")))
    if stride * len(sample) > most_values:
        return corpus

    shares = _shares_of(sample)
    dealt = [
        cluster.split(cluster.submit(_deal, each, bounds=bounds, shares=shares), len(shares.ends)) for each in prefixes
    ]
    pieces = dict(enumerate(zip(*dealt, strict=True)))
    del prefixes, dealt  # so that each is freed as soon as it has been read
    n_docs = corpus.layout.n_docs if corpus.layout.crossed else None

    def start(share: int) -> Future:
        if shares.are_crowded[share]:
            return cluster.submit(_link_all, *pieces.pop(share))
        end_term = int(shares.ends[share])
        return cluster.submit(
            _link, *pieces.pop(share), bounds=bounds, n_docs=n_docs, end=end_term, work=corpus.task_work
        )

    links = cluster.results(start, list(pieces), "Screening")
    labels = components(
        (Found(ends[0], ends[1], np.ones(ends.shape[1])) for ends in links), np.arange(len(corpus.layout))
    )
    has_partner = np.bincount(labels)[labels] > 1
    groups = np.where(has_partner, labels, ALONE)
    partitions = [
        cluster.submit(_only, partition, chosen=chosen)
        for partition, chosen in zip(corpus.partitions, np.split(has_partner, corpus.starts[1:-1]), strict=True)
    ]
    return replace(corpus, partitions=partitions, sizes=corpus.sizes * has_partner, groups=groups)


def _shares_of(sample: Positions) -> _Shares:
    """From a sorted sample of the entries. A term that fills a share has one to itself."""
    terms, counts = np.unique(sample, return_counts=True)
    common = terms[counts > SAMPLES_A_SHARE]
    ends = np.unique(np.concatenate([sample[SAMPLES_A_SHARE::SAMPLES_A_SHARE], common, common + 1, [REST]]))
    n_samples = np.diff(np.searchsorted(sample, ends), prepend=0)
    return _Shares(ends, n_samples > tuning.crowded_shares * SAMPLES_A_SHARE)


def _cut(
    partition: NumberedRows, *, start: int, formula: Formula, first_shared: int, bounds: OverlapBounds
) -> Prefixes:
    if partition.matrix.shape[1] >= REST:
        raise LimitError(f"The prefilter takes up to {REST:,} distinct terms. Drop the rarest with min_df.")
    proxy = formula.proxy(partition.matrix[partition.numbers])
    assert proxy is not None
    return Prefixes.of(start + np.arange(len(partition.numbers)), proxy, first_shared, bounds)


def _entries_of(prefixes: Prefixes, bounds: OverlapBounds) -> _Entries:
    sizes = np.diff(prefixes.starts)
    earlier_shares = np.cumsum(prefixes.shares, dtype=np.float64) - prefixes.shares
    remainders = np.repeat(prefixes.remainders + earlier_shares[prefixes.starts[:-1]], sizes) - earlier_shares
    places = np.flatnonzero((remainders >= bounds.weak) & (prefixes.terms != REST))
    return _Entries(np.repeat(np.arange(len(sizes)), sizes)[places], places, remainders[places])


def _sample_terms(prefixes: Prefixes, *, bounds: OverlapBounds, stride: int) -> Positions:
    """One listed term for every ``stride`` values that dealing out the rows may copy."""
    entries = _entries_of(prefixes, bounds)
    copied = np.cumsum(prefixes.starts[entries.rows + 1] - entries.places)
    picks = np.arange(stride // 2, copied.max(initial=0), stride)
    return np.asarray(prefixes.terms[entries.places[np.searchsorted(copied, picks, "right")]], np.int64)


def _deal(prefixes: Prefixes, *, bounds: OverlapBounds, shares: _Shares) -> list[Prefixes | Positions]:
    """What each share needs of a partition. A crowded one needs only to know its rows."""
    rows, places, remainders = _entries_of(prefixes, bounds)
    share_of = np.searchsorted(shares.ends, prefixes.terms[places], "right")
    firsts = np.flatnonzero((np.diff(rows, prepend=-1) != 0) | (np.diff(share_of, prepend=-1) != 0))

    def piece(entries: Positions) -> Prefixes:
        sizes = prefixes.starts[rows[entries] + 1] - places[entries]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        taken = np.repeat(places[entries] - starts[:-1], sizes) + np.arange(starts[-1])
        terms, their_shares = prefixes.terms.take(taken), prefixes.shares.take(taken)
        return Prefixes(prefixes.rows[rows[entries]], starts, terms, their_shares, remainders[entries])

    by_share = (firsts[chosen] for chosen in places_by_bucket(share_of[firsts], len(shares.ends)))
    return [
        prefixes.rows[rows[entries]] if is_crowded else piece(entries)
        for entries, is_crowded in zip(by_share, shares.are_crowded, strict=True)
    ]


def _link(*pieces: Prefixes, bounds: OverlapBounds, n_docs: int | None, end: int, work: Work) -> Positions:
    """Two rows of numbers: each row that may have a partner under these terms, and the first row of its group."""
    prefixes = Prefixes.joined(pieces, len(pieces))
    rows = prefixes.rows
    n_left = None if n_docs is None else int(np.searchsorted(rows, n_docs))
    groups = find_groups(prefixes._replace(rows=np.arange(len(rows))), bounds, len(rows), n_left, work, end)
    linked = groups != ALONE
    _, firsts, group_of = np.unique(groups[linked], return_index=True, return_inverse=True)
    return np.stack([rows[linked], rows[linked][firsts][group_of]])


def _link_all(*pieces: Positions) -> Positions:
    rows = np.concatenate(pieces)
    return np.stack([rows[1:], rows[:-1]])


def _only(partition: NumberedRows, *, chosen: Mask) -> NumberedRows:
    """The partition with the rows of only some documents. The numbers of the others mean nothing."""
    needed = np.unique(partition.numbers[chosen])
    return NumberedRows(partition.matrix[needed], np.searchsorted(needed, partition.numbers))
