"""From documents to a matrix of counts."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, cast

import numpy as np
from scipy import sparse

from textsim.errors import InputTypeError
from textsim.runtime.arrays import Positions
from textsim.runtime.memory import SMALLER_JOB, Forecast
from textsim.runtime.work import Work, weighed_slices
from textsim.text.tokenizer import Splitter, Tokenizer
from textsim.tuning import tuning
from textsim.vectors.collection import Document, Sparse, Term
from textsim.vectors.rows import CountedBlock

COMPILE_FROM_CHARACTERS = 1_000_000
"""Below this, plain Python is done before Numba has loaded."""
CHARACTERS_A_CALL = 20
"""What the plain tokenizer spends on a text beside its length, which is most of the cost of a short cell."""
BYTES_A_COUNT, BYTES_A_TERM = 24, 48
"""The least that a document's count of a term, and a distinct term besides its characters, take until weighed."""


class Counts(NamedTuple):
    """A sparse matrix whose rows are not sorted, and the term of each column, in order of first sight."""

    matrix: Sparse
    terms: Sequence[Term]


def count_terms(docs: Sequence[Document], tokenizer: Splitter, work: Work, *, compiled: bool = False) -> Counts:
    """Tokenize the documents, and count each term in each. ``compiled`` asks for the kernels even on a small input."""
    lengths = np.fromiter(map(len, docs), np.int64, len(docs))
    counted: list[CountedBlock] = []
    n_counts = 0

    def keep(block: CountedBlock) -> int:
        nonlocal n_counts
        counted.append(block)
        n_counts += len(block[1])
        return BYTES_A_COUNT * n_counts

    are_texts = list not in set(map(type, docs))
    terms = count_blocks(docs, lengths, tokenizer, work, keep, are_texts=are_texts, compiled=compiled)
    sizes, indices, counts = (np.concatenate([np.empty(0, np.int32), *(b[part] for b in counted)]) for part in range(3))
    indptr = np.r_[0, np.cumsum(sizes)].astype(np.int32 if len(indices) < 1 << 31 else np.int64)
    return Counts(sparse.csr_array((counts, indices, indptr), (len(docs), len(terms))), terms)


def count_blocks(
    docs: Sequence[Document],
    lengths: Positions,
    tokenizer: Splitter,
    work: Work,
    keep: Callable[[CountedBlock], int],
    *,
    are_texts: bool = True,
    compiled: bool = False,
) -> Sequence[Term]:
    """Hand each block's counts to ``keep``, in order, and return the terms.

    ``keep`` returns the bytes of memory that all the blocks so far will need. Work that cannot fit is refused early.
    """
    blocks = text_blocks(lengths)
    forecast = Forecast(len(blocks), f"Counting the terms of {len(docs):,} documents", SMALLER_JOB)
    plain_cost = lengths.sum() + CHARACTERS_A_CALL * len(lengths)
    if (
        (compiled or plain_cost >= tuning.compile_delay * COMPILE_FROM_CHARACTERS)
        and has_kernel(tokenizer)
        and are_texts
    ):
        from textsim.vectors.term_table import TermTable
        from textsim.vectors.token_finder import count_compiled

        table = TermTable()  # if there is no block
        for block, table in count_compiled(cast(Sequence[str], docs), blocks, cast(Tokenizer, tokenizer), work):
            forecast.step(keep(block) + BYTES_A_TERM * len(table) + 4 * int(table.offsets[len(table)]))
        table.slots = np.empty(0, np.uint64)  # only adding needs them
        return table
    columns: dict[Term, int] = {}
    one_thread = Work(1, work.progress)  # the GIL allows no more, and a user's tokenizer may not either
    for block in one_thread.map(lambda rows: count_plain(docs[rows], tokenizer, columns), blocks, "Tokenizing"):
        forecast.step(keep(block) + 2 * BYTES_A_TERM * len(columns))
    return list(columns)


def text_blocks(lengths: Positions) -> list[slice]:
    """Documents of these lengths, cut into blocks that take a small part of a second to tokenize."""
    return weighed_slices(np.r_[0, np.cumsum(lengths + 1)], tuning.step_size)


def has_kernel(tokenizer: Splitter) -> bool:
    """Whether a ``TokenFinder`` can stand in for this tokenizer."""
    return type(tokenizer) is Tokenizer and tokenizer.kind not in ("tags", "kiwi")


def _tokens(doc: Document, tokenizer: Splitter) -> Iterable[Term]:
    if isinstance(tokenizer, Tokenizer):
        return tokenizer(cast(str, doc)) if isinstance(doc, str) or tokenizer.kind == "tags" else doc
    if not isinstance(doc, str) or not doc:
        return doc
    tokens = tokenizer(doc)
    if isinstance(tokens, Iterable) and not isinstance(tokens, str):
        tokens = list(tokens)
        if all(issubclass(kind, Hashable) for kind in set(map(type, tokens))):
            return tokens
    raise InputTypeError(f"The tokenizer must return a list of tokens, not {tokens!r:.60}.")


def count_plain(docs: Sequence[Document], tokenizer: Splitter, columns: dict[Term, int]) -> CountedBlock:
    """Count without the kernels. A term that is not in ``columns`` is added to it."""
    sizes: list[int] = []
    indices: list[int] = []
    counts: list[int] = []
    for doc in docs:
        tally = Counter(_tokens(doc, tokenizer))
        sizes.append(len(tally))
        indices += [columns.setdefault(term, len(columns)) for term in tally]
        counts += tally.values()
    return np.array(sizes, np.int32), np.array(indices, np.int32), np.array(counts, np.int32)
