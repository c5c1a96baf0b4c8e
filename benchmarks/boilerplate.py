"""How ``ignore_boilerplate`` and the choices around its criteria dedup sets whose copies are known.

The sets are synthetic: real texts, put together here. The last rows are sets labelled by people.

python -m benchmarks.boilerplate DATA_FOLDER [--seed N] [--sweep]
"""

import argparse
import csv
import gzip
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import textsim
from benchmarks.corpora import read_records
from benchmarks.measuring import print_table
from textsim.runtime.work import Work
from textsim.text_reuse.boilerplate import strip_boilerplate
from textsim.text_reuse.criteria import Criteria

SWEEP = {"min_words": (5, 12, 20), "min_originals": (2, 5), "own_words": (2, 3, 6), "own_share": (0.5, 0.8)}


class Case(NamedTuple):
    name: str
    texts: list[str]
    clusters: list[object]


def _column(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(dict.fromkeys(max(row.values(), key=len) for row in csv.DictReader(file)))


def cases(data: Path, seed: int) -> Iterator[Case]:
    rng = random.Random(seed)
    licences = [record["text"].split() for record in read_records(data / "corpora/licences.jsonl.gz")]
    reviews = [record["text"] for record in read_records(data / "corpora/reviews-ko.jsonl.gz", 20_000)]
    abstracts = [text for text in _column(data / "search/cranfield/right.csv.gz") if len(text.split()) > 120]
    sentences = list(dict.fromkeys(record["a"] for record in read_records(data / "scored-pairs/en.jsonl.gz")))
    questions = _column(data / "search/questions-ko/right.csv.gz")
    names = [record["text"] for record in read_records(data / "corpora/company-names.jsonl.gz", 20_000)]

    def notice(length: int) -> str:
        return " ".join(rng.choice([words for words in licences if len(words) >= length])[:length])

    def korean(count: int) -> str:
        return " ".join(rng.sample(reviews, count))

    def wrapped(name: str, bodies: list[str], wrap: Callable[[str], str], size: int = 300) -> Case:
        """Different bodies in shared wrappings, a tenth of them twice."""
        chosen = rng.sample(bodies, size)
        chosen += chosen[: size // 10]
        rng.shuffle(chosen)
        return Case(name, list(map(wrap, chosen)), list(chosen))

    def copied(name: str, articles: list[str], edit: Callable[[str], str]) -> Case:
        """Five articles, fifty times each."""
        chosen = rng.sample(articles, 5) * 50
        rng.shuffle(chosen)
        return Case(name, list(map(edit, chosen)), list(chosen))

    def replaced(share: float, spare: list[str]) -> Callable[[str], str]:
        return lambda text: " ".join(rng.choice(spare) if rng.random() < share else word for word in text.split())

    prompt, prompts, prompt_ko = notice(150), [notice(150) for _ in range(5)], korean(15)
    header, footer, footers = notice(60), notice(400), [notice(150) for _ in range(4)]
    english_words, korean_words = " ".join(abstracts).split(), korean(500).split()
    articles_ko = [korean(20) for _ in range(10)]
    yield wrapped("a prompt and a sentence", sentences, lambda body: f"{prompt}\n{body}")
    yield wrapped("one of five prompts and a sentence", sentences, lambda body: f"{rng.choice(prompts)}\n{body}")
    yield wrapped("a prompt and a sentence, five records", sentences, lambda body: f"{prompt}\n{body}", size=5)
    yield wrapped("a prompt and a question, Korean", questions, lambda body: f"{prompt_ko}\n{body}")
    yield wrapped("a prompt with a slot for a name", names, lambda body: f"{prompt}\nWho owns {body}?\n{header}")
    yield wrapped("an abstract in a header and a long footer", abstracts, lambda body: f"{header}\n{body}\n{footer}")
    signature = " ".join(header.split()[:12])
    yield wrapped("a sentence and a 12-word signature", sentences, lambda body: f"{body}\n{signature}")
    yield copied("fifty copies, exact", abstracts, str)
    yield copied("fifty copies, numbered", abstracts, lambda text: f"{text} (copy {rng.randrange(10_000)})")
    yield copied("fifty copies, 2% of words dropped", abstracts, replaced(0.02, [""]))
    yield copied("fifty copies, 2% of words replaced", abstracts, replaced(0.02, english_words))
    yield copied("fifty copies, 5% of words replaced", abstracts, replaced(0.05, english_words))
    yield copied("fifty copies, 2% of words replaced, Korean", articles_ko, replaced(0.02, korean_words))
    yield copied(
        "fifty copies, edited, with one long footer",
        abstracts,
        lambda text: f"{replaced(0.02, english_words)(text)}\n{footer}",
    )
    yield copied("fifty copies, under four sites' footers", abstracts, lambda text: f"{text}\n{rng.choice(footers)}")
    yield copied(
        "fifty copies, a tenth with a comment",
        abstracts,
        lambda text: replaced(0.01, english_words)(text) + f" {rng.choice(sentences)}" * (rng.random() < 0.1),
    )
    yield copied(
        "fifty copies, each with its own byline",
        abstracts,
        lambda text: f"By {rng.choice(names)}, {rng.randrange(1, 29)} May. {text}",
    )
    for name in ("bib-diabetes", "bib-respiratory", "bib-stroke", "cora"):
        records = read_records(data / f"duplicates/{name}.jsonl.gz")
        yield Case(f"`{name}`", [record["text"] for record in records], [record["cluster"] for record in records])


@lru_cache(maxsize=4)
def _removals(texts: tuple[str, ...]) -> list[textsim.Pair]:
    """Most criteria give the same texts."""
    return list(textsim.dedup(texts, metric="cosine", n_jobs=1))


def errors(case: Case, criteria: Criteria | None) -> tuple[int, int]:
    """The wrong removals and the missed ones, at the default threshold."""
    texts = case.texts if criteria is None else strip_boilerplate(case.texts, Work(), criteria).texts
    removals = _removals(tuple(texts))
    right = sum(case.clusters[removed] == case.clusters[keeper] for removed, keeper, _ in removals)
    return len(removals) - right, len(case.texts) - len(set(case.clusters)) - right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="the criteria were chosen on seed 0")
    parser.add_argument("--sweep", action="store_true", help="also try each criterion at other values")
    options = parser.parse_args()
    methods = {"plain": None, "ignoring": Criteria()}
    for name, values in SWEEP.items() if options.sweep else ():
        methods |= {f"{name} {value}": replace(Criteria(), **{name: value}) for value in values}

    def cells(case: Case) -> list[str]:
        due = len(case.texts) - len(set(case.clusters))
        return [case.name, f"{due:,}", *("{:,}, {:,}".format(*errors(case, criteria)) for criteria in methods.values())]

    print_table(["Wrong, missed", "Due", *methods], map(cells, cases(options.data, options.seed)))


if __name__ == "__main__":
    main()
