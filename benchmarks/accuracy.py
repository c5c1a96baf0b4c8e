"""Agreement with people's labels: scored sentence pairs, duplicate records, and matched lists."""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process, utils
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from string_grouper import group_similar_strings, match_most_similar

import textsim
from benchmarks.corpora import read_records
from benchmarks.measuring import THREADS, print_table
from textsim.review.threshold_analysis import survey

LANGUAGES = ("en", "zh", "ja", "ko")
DUPLICATE_SETS = ("bib-diabetes", "bib-respiratory", "bib-stroke", "cora")
MATCHED_COLUMNS = {"abt-buy": ("name", "description"), "dblp-acm": ("title", "authors", "venue", "year")}

FOLDED, FOLDED_CHARS = textsim.Tokenizer(fold=True), textsim.Tokenizer("chars", fold=True)
OTHER_THRESHOLDS = (0.5, 0.6, 0.7, 0.9, 0.95, 1.0)

Records = list[dict[str, Any]]
Keepers = dict[int, int]


def report(data: Path) -> None:
    print_table(["Spearman correlation", *LANGUAGES], _correlations(data / "scored-pairs"))
    print_table(["F1 (precision)", *DUPLICATE_SETS, "mean"], _deduplications(data / "duplicates"))
    print_table(["Share matched rightly", *MATCHED_COLUMNS], _matchings(data / "matching"))
    print_table(["Error of the report's estimate", *map(str, OTHER_THRESHOLDS)], _estimates(data / "corpora"))


def _correlations(folder: Path) -> Iterator[list[str]]:
    sets = [pd.DataFrame(read_records(folder / f"{language}.jsonl.gz")) for language in LANGUAGES]

    def correlations(vectorizer: Any) -> list[float]:
        scores = (textsim.paired_similarity(pairs.a, pairs.b, vectorizer=vectorizer) for pairs in sets)
        return [spearmanr(score, pairs.score).statistic for score, pairs in zip(scores, sets, strict=True)]

    ranges = [(low, high) for low in (1, 2, 3) for high in range(low, 6)]
    by_range = [correlations(TfidfVectorizer(analyzer="char_wb", ngram_range=sizes)) for sizes in ranges]
    best = np.mean(by_range, axis=1).argmax()
    for name, values in {
        "textsim, defaults": correlations(None),
        "textsim, `fold=True`": correlations(textsim.Vectorizer(FOLDED)),
        "textsim, `chars`, sublinear counts": correlations(textsim.Vectorizer("chars", sublinear_tf=True)),
        "textsim, `chars`, sublinear counts, `fold=True`": correlations(
            textsim.Vectorizer(FOLDED_CHARS, sublinear_tf=True)
        ),
        "scikit-learn, defaults": correlations(TfidfVectorizer()),
        f"scikit-learn, `char_wb` {ranges[best]}, its best over all four": by_range[best],
        "scikit-learn, best `char_wb` range for each": np.max(by_range, axis=0),
    }.items():
        yield [name, *(f"{value:.3f}" for value in values)]


def _deduplications(folder: Path) -> Iterator[list[str]]:
    sets = [read_records(folder / f"{name}.jsonl.gz") for name in DUPLICATE_SETS]
    methods: dict[str, Callable[[Records], Keepers]] = {
        "textsim at 0.8": _dedup(),
        "textsim at 0.7": _dedup(threshold=0.7),
        "textsim at 0.6": _dedup(threshold=0.6),
        **{f"textsim, `chars`, at {t}": _dedup(tokenizer="chars", threshold=t) for t in (0.9, 0.8, 0.75, 0.7, 0.6)},
        **{
            f"textsim, `chars`, title and author, at {t}": _dedup("title", "author", tokenizer="chars", threshold=t)
            for t in (0.8, 0.5)
        },
        "textsim, `fold=True`, at 0.8": _dedup(tokenizer=FOLDED),
        "textsim, `chars`, `fold=True`, at 0.8": _dedup(tokenizer=FOLDED_CHARS),
        "textsim, Jaccard at 0.6": _dedup(metric="jaccard", threshold=0.6),
        "textsim, `chars`, Jaccard at 0.6": _dedup(tokenizer="chars", metric="jaccard", threshold=0.6),
        "textsim, text and year, at 0.6": _dedup("text", "year", threshold=0.6),
        "textsim, text and year, Jaccard at 0.5": _dedup("text", "year", metric="jaccard", threshold=0.5),
        "scikit-learn's default vectors at 0.8": _dedup(vectorizer=TfidfVectorizer()),
        "RapidFuzz `token_sort_ratio` at 80": _rapidfuzz_dedup,
        "string_grouper at 0.8": _grouper_dedup,
    }
    for name, method in methods.items():
        scores = np.array([_f1_and_precision(method(records), records) for records in sets])
        yield [name, *(f"{f1:.3f} ({precision:.3f})" for f1, precision in [*scores, scores.mean(axis=0)])]


def _dedup(*fields: str, **options: Any) -> Callable[[Records], Keepers]:
    def keepers(records: Records) -> Keepers:
        present = [field for field in fields if field in records[0]] or ["text"]
        result = textsim.dedup(records, columns=present, **{"metric": "cosine", **options})
        return {removed: keeper for removed, keeper, _ in result}

    return keepers


def _rapidfuzz_dedup(records: Records) -> Keepers:
    texts = [" ".join(sorted(utils.default_process(record["text"]).split())) for record in records]
    kept, keepers = {}, {}
    for row, text in enumerate(texts):
        if best := process.extractOne(text, kept, scorer=fuzz.ratio, score_cutoff=80):
            keepers[row] = best[2]
        else:
            kept[row] = text
    return keepers


def _grouper_dedup(records: Records) -> Keepers:
    groups = group_similar_strings(pd.Series([record["text"] for record in records]), min_similarity=0.8)
    return {row: keeper for row, keeper in enumerate(groups["group_rep_index"]) if row != keeper}


def _f1_and_precision(keepers: Keepers, records: Records) -> tuple[float, float]:
    """A removal is right if its keeper is in its cluster; all but one of each cluster are due."""
    right = sum(records[removed]["cluster"] == records[keeper]["cluster"] for removed, keeper in keepers.items())
    due = len(records) - len({record["cluster"] for record in records})
    return 2 * right / (len(keepers) + due), right / max(1, len(keepers))


def _matchings(folder: Path) -> Iterator[list[str]]:
    def ours(**options: Any) -> Callable[[list[str], list[str]], Any]:
        return lambda left, right: (pair[:2] for pair in textsim.match(left, right, threshold=None, **options))

    def rapidfuzz(left: list[str], right: list[str]) -> Any:
        scores = process.cdist(
            left, right, scorer=fuzz.token_set_ratio, processor=utils.default_process, workers=THREADS
        )
        return enumerate(scores.argmax(axis=1))

    def grouper(left: list[str], right: list[str]) -> Any:
        return match_most_similar(pd.Series(right), pd.Series(left), min_similarity=0.01)["most_similar_index"].items()

    for name, method in {
        "textsim, first choice": ours(),
        "textsim, one-to-one": ours(one_to_one=True),
        "textsim, `fold=True`, first choice": ours(tokenizer=FOLDED_CHARS),
        "textsim, `fold=True`, one-to-one": ours(tokenizer=FOLDED_CHARS, one_to_one=True),
        "scikit-learn `char_wb` 3-grams": ours(vectorizer=TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3))),
        "RapidFuzz `token_set_ratio`": rapidfuzz,
        "string_grouper": grouper,
    }.items():
        yield [name, *(f"{_share_matched(folder / task, method):.3f}" for task in MATCHED_COLUMNS)]


def _estimates(folder: Path) -> Iterator[list[str]]:
    for name in ("company-names", "reviews-ko"):
        texts = [record["text"] for record in read_records(folder / f"{name}.jsonl.gz", 150_000)]
        result = textsim.dedup(texts, metric="cosine")
        estimates = {outcome.threshold: outcome.documents for outcome in survey(result.run).outcomes}
        errors = (estimates[t] / len(textsim.dedup(texts, metric="cosine", threshold=t)) - 1 for t in OTHER_THRESHOLDS)
        yield [f"{len(texts):,} {name}", *(f"{error:+.1%}" for error in errors)]


def _share_matched(folder: Path, method: Callable[[list[str], list[str]], Any]) -> float:
    def read(name: str) -> list[dict[str, str]]:
        with (folder / name).open(encoding="cp1252" if name == "left.csv" else "utf-8", newline="") as file:
            return list(csv.DictReader(file))

    left, right, truth = read("left.csv"), read("right.csv"), {tuple(row.values()) for row in read("matches.csv")}
    texts = (
        [" ".join(row[column] for column in MATCHED_COLUMNS[folder.name]) for row in rows] for rows in (left, right)
    )
    chosen = {(left[a]["id"], right[int(b)]["id"]) for a, b in method(*texts) if not pd.isna(b)}
    return len(chosen & truth) / len({left_id for left_id, _ in truth})
