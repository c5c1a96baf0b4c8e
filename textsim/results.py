"""Where the first release kept its result types. Results that it pickled look for them here."""

from textsim.jobs.cluster import Clustering
from textsim.jobs.deduplication import Deduplication
from textsim.jobs.match import Matches
from textsim.jobs.pairs import Pairs
from textsim.jobs.result import Pair

__all__ = ["Clustering", "DedupRequest", "Deduplication", "Matches", "Pair", "Pairs"]


class DedupRequest:
    """Receives the documents and options that a pickled ``Deduplication`` of that release holds."""
