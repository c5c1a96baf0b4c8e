"""Find each project's closest relative by its tags."""

import json
from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

projects = [json.loads(line) for line in (CORPORA / "tags.jsonl").read_bytes().splitlines()]
tags = [project["tags"] for project in projects]
aliases = {"js": "javascript", "머신러닝": "machine learning", "파이썬": "python", "한국어": "korean"}
tokenizer = textsim.Tokenizer("tags", aliases=aliases)

# Under weighted Jaccard, a rare shared tag counts for more than a common one.
related = textsim.nearest(tags, k=1, metric="weighted_jaccard", tokenizer=tokenizer)
for left, right, score in related:
    why = textsim.explain(tags[left], tags[right], "weighted_jaccard", vectorizer=related.vectorizer)
    shared = ", ".join(str(tag) for tag, _ in why.shared)
    print(f"{projects[left]['id']:15} {projects[right]['id']:15} {score:.2f}  {shared}")
