"""Lay notices out on a self-organising map, where similar ones share a cell."""

import json
import sys
from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

try:
    from minisom import MiniSom
except ImportError:
    print("This example needs MiniSom. Run: pip install minisom")
    sys.exit()

notices = [json.loads(line) for line in (CORPORA / "notices.jsonl").read_bytes().splitlines()]
texts = [notice["text"] for notice in notices if notice["text"] and notice["text"].strip() and notice["text"].isascii()]
vectors = textsim.Vectorizer(max_features=200).fit_transform(texts).toarray()  # MiniSom wants dense rows

som = MiniSom(3, 3, vectors.shape[1], sigma=0.8, random_seed=0)
som.train(vectors, 500)
for (row, column), text in sorted(zip(map(som.winner, vectors), texts, strict=True)):
    print(f"cell {row},{column}  {text[:70]}")
