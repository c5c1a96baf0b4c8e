"""Find the copies in a folder, and say why the files that only look alike stay."""

from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

articles = textsim.read(CORPORA / "articles")
names = articles.ids

result = textsim.dedup(articles, keep="longest")
print(f"{len(result.kept)} of {len(articles)} files stay.")
for removed, keeper, score in result:
    print(f"{names[removed]} is a copy of {names[keeper]} ({score:.2f})")
for row, other, _, reason in result.look_alikes:
    print(f"{names[row]} is like {names[other]}, but has {reason!a}")
