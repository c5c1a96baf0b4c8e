"""The sizes at which textsim cuts work into steps, changes method or gives up, gathered so that tests can shrink them.

This is not public. Read ``tuning.name`` at the moment of use: a copy made at import, or a global that Numba has
frozen into a kernel, would miss a change. Each process has its own object, so a size that a Dask task needs is read
on the client and passed to the task.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class Tuning:
    """Tests change these through the ``tune`` fixture."""

    # Steps. They bound the memory in use and the wait for Ctrl-C, and never change a result.
    step_size: int = 1 << 19
    """The characters, terms or pairs in one step. Work that costs more or less for each takes a multiple of it."""
    tile_rows: int = 1024
    """The most rows on each side of a tile of scores."""
    pairs_held: int = 2_000_000
    """The pairs that are held at once, where more can be found again or condensed."""
    pairs_a_row: int = 8
    """Grouping lists all pairs at once only if there are at most this many for each row, plus ``spare_pairs``."""
    spare_pairs: int = 4096

    # Choices between methods that give the same result.
    compile_delay: float = 1.0
    """Scales the work from which a compiled kernel is worth loading: 0 is always, and infinity never."""
    engine: str | None = None
    """Forces a compiled search where it applies, whatever the estimates: "prefix_filter", "scan" or "top_k"."""
    prefilter_always: bool = False
    """Looks for groups of possible partners before searching, however small the input or few its pairs."""
    prefilter_steps_a_term: float = 100
    """The prefilter gives up, and leaves the rows to the search, after this much effort for each term."""
    small_block_rows: int = 384
    """Blocks of rows that share a key are scored in grids up to this size, and searched one by one above it."""
    linkage_pair_rows: int = 32
    """Average linkage scores a component up to this size as listed pairs."""
    linkage_grid_rows: int = 8000
    """It scores a component up to this size as one grid, and searches a larger one for its positive pairs."""
    first_candidates: int = 32
    """The partners of each row that a one-to-one match weighs at first."""
    few_characters: int = 5000
    """An index counts a batch up to this size in plain Python, which is done before a kernel has set up its tables."""
    few_queries: int = 200
    """An index looks up candidates in SQLite for up to this many queries, and reads all its rows for more."""
    alignment_cells: int = 1 << 28
    """Two texts are aligned in one piece if the product of their lengths is at most this."""

    # Dask.
    bucket_bytes: int = 48 << 20
    """The size of the buckets among which terms are dealt to be counted."""
    block_values: int = 1 << 24
    """The most stored values in one block of rows."""
    crowded_shares: int = 3
    """A term whose rows would fill more than this many shares is too common to send to one worker."""
    scheduler_seconds: float = 4
    """How long to wait for a scheduler, and then for its first worker."""

    # Limits, past which work is refused or sampled, or a report is cut short.
    max_candidates: int = 30_000_000
    """The pairs that a one-to-one match may weigh."""
    max_linkage_pairs: int = 32_000_000
    """The pairs of one component that average linkage may weigh."""
    unscreened_characters: int = 3_000_000
    """Candidate copies of up to this size are all read. Of more, only those that pass a quick look are."""
    max_words: int = 2**31 - 1
    """The words among which passages can be found."""
    exact_analysis_rows: int = 5000
    """Other thresholds are tried on every row up to this many, and on a sample above."""
    analysis_sample_rows: int = 3000
    report_rows: int = 60_000
    """The rows of each input that an offline page holds; fewer if they have more than ten columns."""


tuning = Tuning()
