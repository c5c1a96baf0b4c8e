"""Threshold joins and top-k, beside other tools and a dense product. Our answers are checked."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

import textsim
from benchmarks.corpora import Corpus
from benchmarks.measuring import THREADS, Job, Row, measure
from textsim.text.words import normalized_text

CHECKED_ROWS = 200
PERMUTATIONS, BANDS = 128, 16
EDIT_THRESHOLD = 0.85
WORD = re.compile(r"[^\W_]+")


def sparse_rows(corpus: Corpus) -> Iterator[Row]:
    matrix = textsim.Vectorizer(corpus.tokenizer).fit_transform(corpus.texts())
    sample = np.random.default_rng(0).permutation(matrix.shape[0])[:CHECKED_ROWS]
    cosines = _without_self((matrix[sample] @ matrix.T).toarray(), sample)
    for threshold in (0.8, 0.5):
        ours = measure(_ours, textsim.pairs, matrix, {"threshold": threshold})
        theirs = measure(_top_n, matrix, 20, threshold)
        _check(ours.result, sample, cosines >= threshold - 1e-9)
        found = theirs.result.tocoo()
        note = _agreement(ours.result, found.row, found.col)
        yield Row(f"`pairs` at {threshold}, {corpus.name}", "sp_matmul_rs", ours, theirs, note)

    ours, theirs = measure(_ours, textsim.nearest, matrix, {"k": 10}), measure(_top_n, matrix, 11, None)
    right = due = 0
    for row, scores in zip(sample, cosines, strict=True):
        best = np.sort(scores[scores > 0])[::-1][:10]
        np.testing.assert_allclose(ours.result.score[ours.result.left == row], best, rtol=1e-9)
        right += min(len(best), np.count_nonzero(scores[theirs.result[row].indices] >= best.min(initial=1) - 1e-6))
        due += len(best)
    yield Row(f"`nearest`, k = 10, {corpus.name}", "sp_matmul_rs", ours, theirs, f"recall {right / due:.3f}")


def minhash_rows(corpus: Corpus) -> Iterator[Row]:
    texts = corpus.texts()
    ours = measure(_ours, textsim.pairs, texts, {"metric": "jaccard", "tokenizer": "shingles"})
    sets = CountVectorizer(analyzer=textsim.Tokenizer("shingles"), binary=True).fit_transform(texts)
    sample = np.random.default_rng(0).permutation(len(texts))[:CHECKED_ROWS]
    shared, sizes = (sets[sample] @ sets.T).toarray(), np.diff(sets.indptr)
    jaccard = shared / np.maximum(1, sizes[sample, None] + sizes - shared)
    _check(ours.result, sample, _without_self(jaccard, sample) >= 0.8 - 1e-9)

    truth = textsim.pairs(list(map(_shingles, texts)), metric="jaccard")  # on the peers' own shingles
    for name, peer in (("rensa", _rensa), ("datasketch", _datasketch)):
        theirs = measure(partial, peer, texts)
        note = _agreement(truth, *np.array(theirs.result).reshape(-1, 2).T)
        yield Row(f"Text to pairs at Jaccard 0.8, {corpus.name}", name, ours, theirs, note)


def edit_distance_row(corpus: Corpus) -> Row:
    texts = corpus.texts()
    ours = measure(_ours, textsim.pairs, texts, {"metric": "levenshtein", "threshold": EDIT_THRESHOLD})
    theirs = measure(partial, _cdist, [normalized_text(text, textsim.Tokenizer()) for text in texts])
    np.testing.assert_array_equal([ours.result.left, ours.result.right], theirs.result, "the pairs differ")
    work = f"`pairs` by `levenshtein` at {EDIT_THRESHOLD}, {corpus.name}"
    return Row(work, "RapidFuzz `cdist`", ours, theirs, f"the same {len(ours.result):,} pairs")


def dense_rows() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(50_000, 384)).astype(np.float32)
    rows[::10] = rows[rng.integers(len(rows), size=len(rows) // 10)] + 0.7 * rows[::10]  # cosines near the threshold
    ours, theirs = measure(_ours, textsim.pairs, rows, {}), measure(partial, _blocked_product, rows)
    units, sample = textsim.l2_normalize(rows), np.arange(0, 10 * CHECKED_ROWS, 10)
    _check(ours.result, sample, _without_self(units[sample] @ units.T, sample) >= 0.8 - 1e-9)
    yield Row(
        "`pairs`, 50,000 random dense rows of 384",
        "NumPy, float32",
        ours,
        theirs,
        _agreement(ours.result, *theirs.result),
    )


def _ours(search: Any, docs: Any, options: dict[str, Any]) -> Job:
    def job() -> textsim.Pairs:
        found = search(docs, n_jobs=THREADS, **options)
        # Without the vocabulary, to be sent back.
        return textsim.Pairs(found.left, found.right, found.score, plan=found.plan)

    return job


def _top_n(matrix: Any, top_n: int, threshold: float | None) -> Job:
    """Its float32 copy and transpose are made outside the timing."""
    from sp_matmul_rs import sp_matmul_topn

    rows = matrix.astype(np.float32)
    columns = sparse.csr_matrix(rows.T)
    return lambda: sp_matmul_topn(rows, columns, top_n=top_n, threshold=threshold, n_threads=THREADS)


def _shingles(text: str) -> list[str]:
    words = WORD.findall(text.lower())
    return list(map(" ".join, zip(words, words[1:], words[2:], strict=False))) or [" ".join(words)] * bool(words)


def _rensa(texts: list[str]) -> list[tuple[int, int]]:
    from rensa import RMinHash, RMinHashLSH

    hashes = RMinHash.from_token_sets(list(map(_shingles, texts)), PERMUTATIONS, 0)
    index = RMinHashLSH(0.8, PERMUTATIONS, BANDS)
    index.insert_many(hashes)
    return _estimated_pairs(hashes, index.query_all(hashes))


def _datasketch(texts: list[str]) -> list[tuple[int, int]]:
    from datasketch import MinHash, MinHashLSH

    hashes = MinHash.bulk(([shingle.encode() for shingle in _shingles(text)] for text in texts), num_perm=PERMUTATIONS)
    index = MinHashLSH(num_perm=PERMUTATIONS, params=(BANDS, PERMUTATIONS // BANDS))
    with index.insertion_session() as inserting:
        for row, hashed in enumerate(hashes):
            inserting.insert(row, hashed, check_duplication=False)
    return _estimated_pairs(hashes, map(index.query, hashes))


def _estimated_pairs(hashes: list[Any], candidates: Any) -> list[tuple[int, int]]:
    return [(a, b) for a, near in enumerate(candidates) for b in near if a < b and hashes[a].jaccard(hashes[b]) >= 0.8]


def _cdist(texts: list[str]) -> Any:
    """One list given twice lets it score half the grid, and bytes keep that small."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    scorer, cutoff = Levenshtein.normalized_similarity, EDIT_THRESHOLD - 1e-6  # so that rounding loses no tie
    grid = cdist(texts, texts, scorer=scorer, score_cutoff=cutoff, dtype=np.uint8, workers=THREADS)
    pairs = np.array(np.divmod(np.flatnonzero(grid), len(texts)))
    return pairs[:, pairs[0] < pairs[1]]


def _blocked_product(rows: Any) -> Any:
    units, found = rows / np.linalg.norm(rows, axis=1, keepdims=True), []
    for start in range(0, len(units), 1024):
        block = units[start : start + 1024] @ units[start:].T
        found.append(start + np.array(np.divmod(np.flatnonzero(block >= 0.8), block.shape[1])))
    return np.hstack(found)


def _without_self(scores: Any, sample: Any) -> Any:
    scores[np.arange(len(sample)), sample] = 0
    return scores


def _check(found: textsim.Pairs, sample: Any, expected: Any) -> None:
    n = expected.shape[1]
    paired = sparse.csr_array((np.ones(len(found), bool), (found.left, found.right)), (n, n))
    np.testing.assert_array_equal((paired + paired.T)[sample].toarray(), expected, "textsim differs from brute force")


def _agreement(truth: textsim.Pairs, left: Any, right: Any) -> str:
    low, high = np.minimum(left, right).astype(np.int64), np.maximum(left, right)
    theirs = np.unique((low << 32 | high)[low != high])
    right_ones = np.isin(theirs, truth.left << 32 | truth.right).sum()
    return f"recall {right_ones / max(1, len(truth)):.3f}, precision {right_ones / max(1, len(theirs)):.3f}"
