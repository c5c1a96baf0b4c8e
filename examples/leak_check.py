"""Find the test documents that hold a passage from the training set."""

from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

paths = sorted((CORPORA / "articles").glob("*.txt"))
copied = " ".join(paths[0].read_text("utf-8").split()[10:34]).upper()
test = [
    f"Read the recipe, and say how long it takes. {copied} Give your answer in minutes.",
    "Knead nothing, and let the dough rest in a cold room overnight.",
]

train = (path.read_text("utf-8") for path in paths)  # read one at a time, so it need not fit in memory
leaks = textsim.passages(test, train, min_words=20)
for leak in leaks:
    print(f"Test document {leak.doc} has {leaks.coverage[leak.doc]:.0%} of its words from {paths[leak.source].name}:")
    print(f"  {test[leak.doc][leak.start : leak.end]!a}")
