"""A sentence model blended with the cosine, beside each of the two alone and bm25s.

python -m benchmarks.meaning DATA [--blends 0.2 0.6] [--only search pairs dedup match judge cluster]
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_mutual_info_score

import textsim
from benchmarks.judge.scoring import Score, means_by_set, score
from benchmarks.judge.sets import Labelled, read_set
from benchmarks.keywords import read_rows
from benchmarks.measuring import print_table
from textsim.vectors.meanings import SentenceModel

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SEARCH_SETS = {"cranfield": ENGLISH, "bugs-hadoop": ENGLISH, "questions-ko": MULTILINGUAL}
LANGUAGES = ("en", "ko", "ja", "zh")
PARTS = ("search", "pairs", "dedup", "match", "judge", "cluster")
K = 10
GAINS = 1 / np.log2(np.arange(K) + 2)

NAME_SETS = tuple(
    f"tables/names/{kind}" for kind in ("BasketballTeam", "Country", "Monarch", "Reptile", "ShoppingMall")
)
DEDUP_TEXTS = {
    "tables/bib-stroke": ["title"],
    "tables/cora": ["author", "title"],
    "tables/restaurants": ["name", "addr"],
    "tables/patent-applicants": ["person_name"],
    "keywords/topics": ["text"],
}
MATCH_TEXTS = {
    "tables/abt-buy": ["name"],
    "tables/amazon-google": ["title"],
    "tables/dblp-acm": ["title"],
    **{path: ["title"] for path in NAME_SETS},
}
WHOLE_TABLES = ("tables/bib-stroke", "tables/cora", "tables/restaurants", "tables/abt-buy")
SHARES = (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.85, 1)
CLUSTERS, NAMES_A_KIND = 15, 100
SEEDS = range(3)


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


def read_columns(data: Path, path: str, columns: Sequence[str] | None) -> Labelled:
    """A labelled set with some of its columns, or with all."""
    labelled = read_set(data / path.partition("/")[0], path.partition("/")[2])
    return replace(
        labelled, tables=tuple({name: table[name] for name in columns or table} for table in labelled.tables)
    )


def print_shares(title: str, sets: Iterable[Labelled], model: SentenceModel, metric: str) -> None:
    """F1 and precision at the default threshold, as the model's share grows."""

    def figures(labelled: Labelled) -> Iterator[Score]:
        job = textsim.match if labelled.crossed else textsim.dedup
        joined = [[" ".join(row) for row in zip(*table.values(), strict=True)] for table in labelled.tables]
        inputs = labelled.records() if metric == "auto" else joined
        for options in [{}, *({"model": model, "blend": share} for share in SHARES)]:
            yield score(labelled, job(*inputs, metric=metric, **options))

    means = means_by_set((labelled.name, list(figures(labelled))) for labelled in sets)
    rows = ([name, *(f"{f1:.3f} ({precision:.2f})" for f1, precision in scores)] for name, scores in means)
    print_table([title, "no model", *map(str, SHARES)], rows)


def cluster_sets(data: Path) -> Iterator[tuple[str, list[str], list[int]]]:
    """Texts, and the group that each belongs to."""
    kinds = [read_rows(folder / "right")[:NAMES_A_KIND] for folder in sorted((data / "tables" / "names").iterdir())]
    names = [(row["title"], kind) for kind, rows in enumerate(kinds[:CLUSTERS]) for row in rows]
    yield "names, by kind", *map(list, zip(*names, strict=True))

    _, abstracts, relevant = read_search(data / "search" / "cranfield")
    broadest = sorted(relevant.values(), key=len)[-CLUSTERS:]
    queries_of = Counter(chain(*broadest))
    answers = [(abstracts[doc], query) for query, docs in enumerate(broadest) for doc in docs if queries_of[doc] == 1]
    yield "abstracts, by query", *map(list, zip(*answers, strict=True))

    titles = [
        (title, source)
        for source, name in enumerate(("bib-stroke", "bib-respiratory", "dblp-acm", "amazon-google"))
        for title in read_set(data / "tables", name).tables[0]["title"][: 3 * NAMES_A_KIND]
    ]
    yield "titles, by source", *map(list, zip(*titles, strict=True))


def cluster_scores(texts: list[str], groups: list[int], model: SentenceModel) -> dict[str, float]:
    def agreement(**options: object) -> float:
        runs = (textsim.cluster(texts, len(set(groups)), seed=seed, **options) for seed in SEEDS)
        return float(np.mean([adjusted_mutual_info_score(groups, run.labels) for run in runs]))

    return {"no model": agreement(), **{str(share): agreement(model=model, blend=share) for share in SHARES[1:]}}


def print_scores(title: str, scores: dict[str, dict[str, float]]) -> None:
    def rows() -> Iterator[list[str]]:
        means = np.mean([list(each.values()) for each in scores.values()], axis=0)
        for name, values in [*((name, each.values()) for name, each in scores.items()), ("mean", means)]:
            yield [name, *(f"{value:.3f}" for value in values)]

    print_table([title, *next(iter(scores.values()))], rows())


def report(data: Path, models: Mapping[str, SentenceModel], parts: Sequence[str], blends: Sequence[float]) -> None:
    def labelled(columns: Mapping[str, Sequence[str] | None]) -> Iterator[Labelled]:
        return (read_columns(data, *each) for each in columns.items())

    english = models[ENGLISH]
    if "search" in parts:
        folders = {name: (data / "search" / name, models[model]) for name, model in SEARCH_SETS.items()}
        print_scores("nDCG@10", {name: search_scores(*each, blends) for name, each in folders.items()})
    if "pairs" in parts:
        paths = {language: data / "scored-pairs" / f"{language}.jsonl.gz" for language in LANGUAGES}
        print_scores(
            "Spearman", {name: pair_scores(path, models[MULTILINGUAL], blends) for name, path in paths.items()}
        )
    if "dedup" in parts:
        print_shares("`dedup`", labelled(DEDUP_TEXTS), english, "cosine")
    if "match" in parts:
        print_shares("`match`", labelled(MATCH_TEXTS), english, "cosine")
    if "judge" in parts:
        print_shares("`auto`", labelled(DEDUP_TEXTS | MATCH_TEXTS | dict.fromkeys(WHOLE_TABLES)), english, "auto")
    if "cluster" in parts:
        print_scores("`cluster`", {name: cluster_scores(*each, english) for name, *each in cluster_sets(data)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.meaning")
    parser.add_argument("data", type=Path, help="the folder of public data that docs/performance.md describes")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the kinds of call to measure")
    parser.add_argument("--blends", type=float, nargs="+", default=(), help="other shares for search and pairs")
    arguments = parser.parse_args()
    recommended = {name: SentenceModel.of(name) for name in (ENGLISH, MULTILINGUAL)}
    report(arguments.data, recommended, arguments.only, arguments.blends)
