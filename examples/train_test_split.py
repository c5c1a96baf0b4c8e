"""Split texts into a training set and a test set, with no near-copy on both sides."""

from pathlib import Path

from sklearn.model_selection import GroupShuffleSplit

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

texts = list(textsim.read(CORPORA / "notices.jsonl").texts())

# A leak needs no exact copy, so name a metric and follow chains of similar texts.
groups = textsim.dedup(texts, metric="cosine", threshold=0.6, linkage="connected").labels
train, test = next(GroupShuffleSplit(test_size=0.3, random_state=0).split(texts, groups=groups))

leaks = textsim.dedup([texts[at] for at in test], against=[texts[at] for at in train])
print(f"{len(train)} texts to train on, {len(test)} to test on, and {len(leaks)} copies across the split.")
