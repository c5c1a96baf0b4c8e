"""Two compact forms of a large collection, from which the prefilter is fed and any rows can be loaded again."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from scipy import sparse

from textsim.metrics.formula import Formula
from textsim.runtime.arrays import Array, Positions
from textsim.runtime.memory import SMALLER_JOB, require_memory
from textsim.runtime.scratch import ScratchRows
from textsim.runtime.work import Work, weighed_slices
from textsim.search.prefilter import OverlapBounds, Prefixes
from textsim.text.spans import Spans
from textsim.text.tokenizer import Tokenizer
from textsim.tuning import tuning
from textsim.vectors import rows as row_math
from textsim.vectors.collection import Sparse
from textsim.vectors.counting import count_blocks, text_blocks
from textsim.vectors.hashed_sets import CELLS_A_TOKEN, HashedSets, Repeats, hash_sets, rarity_keys, token_hashes
from textsim.vectors.model import TermModel, fit_model
from textsim.vectors.rows import CountedBlock
from textsim.vectors.term_table import TermTable
from textsim.vectors.texts import Texts
from textsim.vectors.token_finder import TokenFinder
from textsim.vectors.vectorising import Recipe, Vocabulary
from textsim.vectors.weights import columns_for, weigh

LOWEST_BOUND = 0.3
"""Under this, the prefilter would hold nearly all of every row, and link most of them."""
PAIRS_A_ROW = 2000
"""With fewer, as for a few queries of a large collection, loading the counts costs less than prefiltering them."""
_COUNT = np.dtype([("term", np.int32), ("count", np.int32)])


class StoredRows(ABC):
    """Something for each distinct token of each text, in memory or in a scratch file."""

    bytes_a_term: int
    """What a term takes once it is loaded and searched."""

    def __init__(self, rows: ScratchRows, work: Work) -> None:
        self._rows, self._work = rows, work
        self.sizes = np.diff(rows.offsets)

    @property
    @abstractmethod
    def vocabulary(self) -> Vocabulary:
        """That of all the texts."""

    @abstractmethod
    def load(self, rows: Positions, work: Work) -> Sparse:
        """Some rows, weighted as far as the metric needs."""

    def load_with_terms(self, rows: Positions, work: Work) -> tuple[Sparse, Vocabulary]:
        """The same, and what their columns stand for."""
        return self.load(rows, work), self.vocabulary

    @abstractmethod
    def is_worth_prefiltering(self, bounds: OverlapBounds, n_pairs: int) -> bool:
        """Whether prefiltering for so many pairs is likely to cost less than loading and searching every row."""

    @abstractmethod
    def _cut(self, rows: Positions, formula: Formula, bounds: OverlapBounds, crossed: bool) -> Prefixes: ...

    def prefixes(self, formula: Formula, bounds: OverlapBounds, crossed: bool) -> Prefixes:
        """What the prefilter needs of every row. If ``crossed``, partners are in the other collection."""

        def cut(block: slice) -> Prefixes:
            return self._cut(np.arange(block.start, block.stop), formula, bounds, crossed)

        return Prefixes.joined(self._work.map(cut, self._blocks, "Ranking terms"), len(self._blocks))

    @property
    def _blocks(self) -> list[slice]:
        return weighed_slices(self._rows.offsets, tuning.step_size // 4)


class HashedRows(StoredRows):
    """Sets of shingles as hashes. A set's score needs no other document, so rows are loaded from their texts."""

    bytes_a_term = 150

    def __init__(self, texts: Texts, recipe: Recipe, tokenizer: Tokenizer, on_disk: bool, work: Work) -> None:
        self._texts, self._recipe, self._tokenizer = texts, recipe, tokenizer
        rows, blocks = ScratchRows(np.uint32, on_disk), text_blocks(texts.lengths)

        def hashed(block: slice) -> HashedSets:
            return hash_sets(self._finder.spans(texts[block]))

        sample = blocks[:: 1 + len(blocks) // 8]
        n_tokens = sum(len(hashed(block).hashes) for block in sample) * len(blocks) // len(sample)
        size = n_tokens * (CELLS_A_TOKEN + (0 if on_disk else rows.dtype.itemsize))
        require_memory(size, f"Counting about {n_tokens:,} shingles", SMALLER_JOB)
        self._repeats = Repeats(n_tokens)
        for block, sets in zip(blocks, work.map(hashed, blocks, "Tokenizing"), strict=True):
            n_of_docs = sets.sizes[: max(0, len(texts.docs) - block.start)].sum()
            self._repeats.add(sets.hashes[:n_of_docs])
            self._repeats.add(sets.hashes[n_of_docs:], of_others=True)
            rows.extend(*sets)
        super().__init__(rows, work)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_finder"}  # which holds a lock

    @cached_property
    def _finder(self) -> TokenFinder:
        return TokenFinder(self._tokenizer)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        require_memory(self.bytes_a_term * int(self.sizes.sum()), "A vocabulary of every shingle", "Use explain.")
        return self.load_with_terms(np.arange(len(self.sizes)), self._work)[1]

    def load(self, rows: Positions, work: Work) -> Sparse:
        def tokens_of(block: slice) -> tuple[Spans, Array]:
            tokens = self._finder.spans(self._texts.take(rows[block]))
            return tokens, token_hashes(tokens)

        terms = TermTable(min(int(self.sizes[rows].sum()), tuning.step_size // 2) + 1, 16 * tuning.step_size)
        sizes, columns = [np.zeros(1, np.int64)], [np.empty(0, np.int32)]
        for (text, spans, offsets), hashes in work.map(tokens_of, text_blocks(self._texts.lengths[rows])):
            sizes.append(np.diff(offsets))
            columns.append(terms.add(text, spans, hashes))
        indices, offsets = np.concatenate(columns), np.concatenate(sizes).cumsum()
        sets = sparse.csr_array((np.ones(len(indices), bool), indices, _narrowed(offsets)), (len(rows), len(terms)))
        sets.sum_duplicates()
        return sets

    def load_with_terms(self, rows: Positions, work: Work) -> tuple[Sparse, Vocabulary]:
        model, matrix = fit_model(self._texts.take(rows), self._recipe.tokenizer, self._recipe.weighting, work)
        return matrix, Vocabulary(model)

    def is_worth_prefiltering(self, bounds: OverlapBounds, n_pairs: int) -> bool:
        return bounds.strong >= LOWEST_BOUND

    def _cut(self, rows: Positions, formula: Formula, bounds: OverlapBounds, crossed: bool) -> Prefixes:
        sets = HashedSets(self.sizes[rows], self._rows.take(rows)[1])
        levels = self._repeats.levels(sets.hashes, crossed=crossed)
        n_shared, sizes = sets.totals(levels > 0), np.maximum(sets.sizes, 1)
        is_candidate = n_shared / sizes >= bounds.weak
        rows, n_shared, sizes = rows[is_candidate], n_shared[is_candidate], sizes[is_candidate]

        chosen = np.flatnonzero((levels > 0) & np.repeat(is_candidate, sets.sizes))
        keys = rarity_keys(sets.hashes[chosen], levels[chosen])
        row_then_key = np.repeat(np.arange(len(rows)) << 32, n_shared) | keys
        row_then_key.sort()
        offsets, shares = np.concatenate([[0], np.cumsum(n_shared)]), np.repeat(np.float32(1) / sizes, n_shared)
        return Prefixes.cut(rows, offsets, row_then_key.astype(np.uint32), shares, n_shared / sizes, 0, bounds)


class CountedRows(StoredRows):
    """Each text's terms and counts, under one vocabulary whose columns run from rare to common."""

    bytes_a_term = 60

    def __init__(self, texts: Texts, recipe: Recipe, on_disk: bool, work: Work) -> None:
        rows, frequencies = ScratchRows(_COUNT, on_disk), np.zeros(1 << 16, np.int64)

        def keep(block: CountedBlock) -> int:
            nonlocal frequencies
            sizes, terms, counts = block
            while len(frequencies) <= terms.max(initial=0):
                frequencies = np.concatenate([frequencies, np.zeros_like(frequencies)])
            np.add.at(frequencies, terms, 1)
            rows.extend(sizes, np.column_stack([terms, counts]).view(_COUNT).ravel())
            return 0 if on_disk else _COUNT.itemsize * int(rows.offsets[-1])

        terms = count_blocks(texts, texts.lengths, recipe.tokenizer, work, keep)
        frequencies = frequencies[: len(terms)].copy()
        columns = columns_for(row_math.rarity_order(frequencies), len(terms))
        self._model = TermModel(recipe.tokenizer, recipe.weighting, terms, columns, frequencies, len(texts))
        self._columns: Array = columns.astype(np.int32)
        self._idf = self._model.idf
        self._first_shared = int(np.count_nonzero(frequencies < 2))
        super().__init__(rows, work)

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._model)

    def load(self, rows: Positions, work: Work) -> Sparse:
        offsets, stored = self._rows.take(rows)
        counts = sparse.csr_array(
            (stored["count"], stored["term"], _narrowed(offsets)), (len(rows), len(self._columns))
        )
        return weigh(counts, self._columns, self._idf, self._model.weighting, work)

    def is_worth_prefiltering(self, bounds: OverlapBounds, n_pairs: int) -> bool:
        return bounds.product >= LOWEST_BOUND and (n_pairs > PAIRS_A_ROW * len(self.sizes) or tuning.prefilter_always)

    def _cut(self, rows: Positions, formula: Formula, bounds: OverlapBounds, crossed: bool) -> Prefixes:
        work = Work()
        proxy = formula.proxy(formula.prepare_unit_rows(self.load(rows, work), work))
        assert proxy is not None
        return Prefixes.of(rows, proxy, self._first_shared, bounds)


def _narrowed(offsets: Positions) -> Array:
    """With wide offsets, SciPy would widen the columns too."""
    return offsets.astype(np.int32 if offsets[-1] < 1 << 31 else np.int64)
