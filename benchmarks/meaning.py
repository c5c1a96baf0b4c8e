"""A sentence model blended with the cosine, beside each of the two alone and bm25s.

python -m benchmarks.meaning DATA [--blends 0.2 0.6]
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import textsim
from benchmarks.keywords import read_rows
from benchmarks.measuring import print_table
from textsim.vectors.meanings import SentenceModel

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SEARCH_SETS = {"cranfield": ENGLISH, "bugs-hadoop": ENGLISH, "questions-ko": MULTILINGUAL}
LANGUAGES = ("en", "ko", "ja", "zh")
K = 10
GAINS = 1 / np.log2(np.arange(K) + 2)


def contenders(model: SentenceModel, blends: Iterable[float]) -> dict[str, dict[str, object]]:
    return {
        "cosine": {},
        "cosine, `chars`": {"tokenizer": "chars"},
        "model": {"model": model, "blend": 1},
        "`model=`": {"model": model},
        **{f"{blend:g}": {"model": model, "blend": blend} for blend in blends},
    }


def read_search(folder: Path) -> tuple[list[str], list[str], dict[int, set[int]]]:
    """The queries, the documents, and each query's relevant documents."""
    queries, docs = ([row["text"] for row in read_rows(folder / side)] for side in ("left", "right"))
    relevant = defaultdict(set)
    for row in read_rows(folder / "truth"):
        relevant[int(row["left"])].add(int(row["right"]))
    return queries, docs, relevant


def ndcg(ranked: Mapping[int, Iterable[int]], relevant: Mapping[int, set[int]]) -> float:
    def of_query(query: int, wanted: set[int]) -> float:
        found = sum(GAINS[place] for place, doc in enumerate(ranked.get(query, ())) if doc in wanted)
        return found / GAINS[: len(wanted)].sum()

    return float(np.mean([of_query(*each) for each in relevant.items()]))


def our_ranking(queries: list[str], docs: list[str], **options: object) -> dict[int, list[int]]:
    ranked = defaultdict(list)
    for query, doc, _ in textsim.nearest(queries, docs, k=K, **options):
        ranked[query].append(doc)
    return ranked


def bm25s_ranking(queries: list[str], docs: list[str]) -> dict[int, list[int]]:
    """As its README sets it up: English stop words and stems."""
    import bm25s
    import Stemmer

    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    retriever = bm25s.BM25()
    retriever.index(bm25s.tokenize(docs, **options), show_progress=False)
    found = retriever.retrieve(bm25s.tokenize(queries, **options), k=K, show_progress=False)
    return dict(enumerate(found.documents.tolist()))


def search_scores(folder: Path, model: SentenceModel, blends: Iterable[float]) -> dict[str, float]:
    queries, docs, relevant = read_search(folder)
    stemming = textsim.Tokenizer(stop_words="english", stem="english")
    settings = {"`bm25`, stems": {"metric": "bm25", "tokenizer": stemming}, **contenders(model, blends)}
    rankings = {name: our_ranking(queries, docs, **options) for name, options in settings.items()}
    rankings = {"bm25s": bm25s_ranking(queries, docs), **rankings}
    return {name: ndcg(ranked, relevant) for name, ranked in rankings.items()}


def pair_scores(path: Path, model: SentenceModel, blends: Iterable[float]) -> dict[str, float]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        pairs = list(map(json.loads, file))
    a, b, labels = ([pair[key] for pair in pairs] for key in ("a", "b", "score"))
    return {
        name: spearmanr(textsim.paired_similarity(a, b, **options), labels).statistic
        for name, options in contenders(model, blends).items()
    }


def print_scores(title: str, scores: dict[str, dict[str, float]]) -> None:
    def rows() -> Iterator[list[str]]:
        means = np.mean([list(each.values()) for each in scores.values()], axis=0)
        for name, values in [*((name, each.values()) for name, each in scores.items()), ("mean", means)]:
            yield [name, *(f"{value:.3f}" for value in values)]

    print_table([title, *next(iter(scores.values()))], rows())


def report(data: Path, models: Mapping[str, SentenceModel], blends: Iterable[float] = ()) -> None:
    searches = {
        name: search_scores(data / "search" / name, models[model], blends) for name, model in SEARCH_SETS.items()
    }
    print_scores("nDCG@10", searches)
    paths = {language: data / "scored-pairs" / f"{language}.jsonl.gz" for language in LANGUAGES}
    print_scores("Spearman", {name: pair_scores(path, models[MULTILINGUAL], blends) for name, path in paths.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.meaning")
    parser.add_argument("data", type=Path, help="the folder of public data that docs/performance.md describes")
    parser.add_argument("--blends", type=float, nargs="+", default=(), help="other shares of the model to try")
    arguments = parser.parse_args()
    report(arguments.data, {name: SentenceModel.of(name) for name in (ENGLISH, MULTILINGUAL)}, arguments.blends)
