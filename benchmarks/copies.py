"""The default dedup of texts, on labelled pairs and on made-up copies: python -m benchmarks.copies DATA [PART...]"""

import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import textsim
from benchmarks.corpora import read_records
from benchmarks.judge.sets import read_table
from benchmarks.measuring import THREADS, Job, Row, measure, print_table

ORIGINALS, COPIES = 1400, 300
BYLINES = {
    "English": ["By Ann Lee, Staff Writer\n{}", "LEITH (Harbour Post) - {}", "Posted by bob_k on 4 March 2025\n{}"],
    "Korean": ["(서울=한들뉴스) 김민수 기자 = {}", "[한들일보 이서연 기자] {}", "작성자: 달빛\n{}"],
}
FOOTERS = {
    "English": ["{}\n© 2025 Harbour Post. All rights reserved.", "{}\nSent from my phone", "{}\nViews: 1,204"],
    "Korean": ["{}\n<저작권자(c) 한들뉴스, 무단 전재-재배포 금지>", "{}\nminsu@example.com", "{}\n조회수 1,204"],
}


def labelled_rows(data: Path) -> Iterator[list[str]]:
    for folder in sorted((data / "copies").iterdir()):
        texts, truth = read_table(folder / "records.csv.gz")["text"], read_table(folder / "truth.csv.gz")
        a, b, same = (np.array(truth[name], int) for name in ("a", "b", "same"))
        labels = [textsim.dedup(texts, metric=metric).labels for metric in (None, "cosine")]
        for name, chosen in (("pairs that differ", same == 0), ("copies", same == 1)):
            if chosen.any():
                shares = (f"{(each[a] == each[b])[chosen].mean():.1%}" for each in labels)
                yield [f"{folder.name}, {chosen.sum():,} {name}", *shares]


def made_up_rows(data: Path) -> Iterator[list[str]]:
    """Each set has 300 changed copies among 1,400 real texts."""
    abstracts = read_table(data / "search" / "cranfield" / "right.csv.gz")["text"]
    reviews = (record["text"] for record in read_records(data / "corpora" / "reviews-ko.jsonl.gz", 60_000))
    for language, all_texts in (("English", abstracts), ("Korean", reviews)):
        texts, chance = [text for text in all_texts if len(text) >= 100][:ORIGINALS], random.Random(0)
        shares = []
        for change in _changes(language, chance):
            labels = textsim.dedup([*texts, *map(change, texts[:COPIES])]).labels
            shares.append(f"{(labels[len(texts) :] == labels[:COPIES]).mean():.0%}")
        yield [language, *shares]


def _changes(language: str, chance: random.Random) -> list[Callable[[str], str]]:
    def with_typo(text: str) -> str:
        words = text.split()
        at = chance.choice([at for at, word in enumerate(words) if word.isalpha() and len(word) > 3] or [0])
        word, place = words[at], chance.randrange(1, max(2, len(words[at]) - 2))
        before, letter, after = word[:place], word[place : place + 1], word[place + 1 :]
        words[at] = before + chance.choice([after, 2 * letter + after, after[:1] + letter + after[1:]])
        return " ".join(words)

    def respaced(text: str) -> str:
        spaces = ["", "\n", "  "] if language == "Korean" else ["\n", "  "]
        return "".join(word + (chance.choice(spaces) if chance.random() < 0.3 else " ") for word in text.split())

    return [
        with_typo,
        respaced,
        lambda text: chance.choice(BYLINES[language]).format(text),
        lambda text: chance.choice(FOOTERS[language]).format(text),
        lambda text: text[: len(text) // 2],
    ]


def speed_rows(data: Path) -> Iterator[list[str]]:
    for path in (Path(__file__).with_name("data") / "paragraphs.jsonl", data / "corpora" / "reviews-ko.jsonl.gz"):
        ours, plain = (measure(_dedup, path, metric) for metric in (None, "cosine"))
        note = f"{ours.result:,} and {plain.result:,} removed"
        yield Row(path.name.partition(".")[0], '`metric="cosine"`', ours, plain, note).cells()
    few, many = (measure(_template, size) for size in (20_000, 200_000))
    yield Row("20,000 lines of one template", "200,000", few, many, f"{few.result} and {many.result} removed").cells()


def _dedup(path: Path, metric: str | None) -> Job:
    texts = [record["text"] for record in read_records(path)]
    return lambda: len(textsim.dedup(texts, metric=metric, n_jobs=THREADS))


def _template(size: int) -> Job:
    lines = [f"Your order {at} has left our warehouse, and should arrive in {at % 9 + 1} days." for at in range(size)]
    return lambda: len(textsim.dedup(lines, n_jobs=THREADS))


PARTS = {
    "labelled": (["Share joined", "The default", "Cosine at 0.8"], labelled_rows),
    "made-up": (["Share found", "A typo", "Spacing", "A byline", "A footer", "Cut to half"], made_up_rows),
    "speed": (["Work", "The default", "Beside", "Its time", "Ratio", "Note"], speed_rows),
}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        heads, rows = PARTS[part]
        print_table(heads, rows(Path(sys.argv[1])))
