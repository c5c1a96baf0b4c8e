"""Key phrases on Inspec beside YAKE, and tag aliases on GitHub's topics. Each was tuned on half of its set.

python -m benchmarks.keywords DATA [--fit] [--model NAME]
"""

import argparse
import csv
import gzip
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from nltk.stem import PorterStemmer

import textsim
from benchmarks.measuring import print_table
from textsim.keyphrases.api import find_phrases
from textsim.keyphrases.ranking import Traits, described

K = 10
HALVES = {"tuned on": slice(0, None, 2), "held out": slice(1, None, 2), "all": slice(None)}

stem = cache(PorterStemmer().stem)


def read_rows(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(1 << 30)
    with gzip.open(path.with_suffix(".csv.gz"), "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def stemmed(phrase: str) -> str:
    return " ".join(map(stem, re.findall(r"[\w+#]+", phrase.lower())))


def read_inspec(data: Path) -> tuple[list[str], list[set[str]]]:
    rows = read_rows(data / "keywords" / "inspec" / "records")
    return [row["text"] for row in rows], [set(map(stemmed, row["keywords"].split(";"))) for row in rows]


def phrase_rows(data: Path) -> Iterator[list[str]]:
    import yake

    texts, truths = read_inspec(data)
    peer = yake.KeywordExtractor(top=K)
    contenders = {
        "textsim": textsim.keywords(texts, K),
        "YAKE": [[phrase for phrase, _ in peer.extract_keywords(text)] for text in texts],
    }
    for name, found in contenders.items():
        scores = [f1(set(map(stemmed, phrases)), truth) for phrases, truth in zip(found, truths, strict=True)]
        yield [name, *(f"{np.mean(scores[half]):.3f}" for half in HALVES.values())]


def f1(found: set[str], truth: set[str]) -> float:
    return 2 * len(found & truth) / (len(found) + len(truth))


def fit_weights(data: Path) -> Traits:
    from sklearn.linear_model import LogisticRegression

    texts, truths = (each[HALVES["tuned on"]] for each in read_inspec(data))
    traits, is_key = [], []
    for text, truth in zip(texts, truths, strict=True):
        for phrase, its_traits in described(find_phrases(text)):
            traits.append(its_traits)
            is_key.append(stemmed(text[phrase.start : phrase.end]) in truth)
    return Traits(*LogisticRegression().fit(traits, is_key).coef_[0].round(2).tolist())


def alias_rows(data: Path, model: object) -> Iterator[list[str]]:
    """The whole list is searched at once. A variant counts for the half that its true group is in."""
    folder = data / "keywords" / "topics"
    tags = [row["text"] for row in read_rows(folder / "records")]
    group = {tags[int(row["row"])]: int(row["cluster"]) for row in read_rows(folder / "truth")}
    removals = textsim.dedup(tags, metric="cosine")
    contenders = {
        "`dedup`": {tags[left]: tags[right] for left, right, _ in removals},
        "`find_aliases`": textsim.find_aliases(tags),
    }
    if model:
        contenders["`find_aliases`, with the model"] = textsim.find_aliases(tags, model=model)
    for name, aliases in contenders.items():
        cells = []
        for half in HALVES.values():
            groups = range(max(group.values()) + 1)[half]
            due = sum(number in groups for number in group.values()) - len(groups)
            right = [group[variant] == group[kept] for variant, kept in aliases.items() if group[variant] in groups]
            cells.append(f"{2 * sum(right) / (len(right) + due):.3f} ({np.mean(right):.3f})")
        yield [name, *cells]


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.keywords")
    parser.add_argument("data", type=Path, help="the folder of public data that docs/performance.md describes")
    parser.add_argument("--fit", action="store_true", help="print the weights for textsim/keyphrases/ranking.py")
    parser.add_argument("--model", help="a sentence model for the aliases")
    options = parser.parse_args()
    if options.fit:
        print(fit_weights(options.data))
    else:
        print_table(["F1 of ten phrases", *HALVES], phrase_rows(options.data))
        print_table(["F1 of aliases (precision)", *HALVES], alias_rows(options.data, options.model))
