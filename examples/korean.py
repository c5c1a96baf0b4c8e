"""Korean needs no set-up: spacing barely matters, and one-syllable words count."""

import sys
from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"
sys.stdout.reconfigure(errors="backslashreplace")  # for a console without Hangul

for a, b in [("무선 청소기 추천", "무선청소기추천"), ("오늘 밤 눈 예보", "오늘 낮 비 예보")]:
    by_words = textsim.similarity(a, b, tokenizer="words")
    print(f"{a} / {b}: {textsim.similarity(a, b):.2f}, and {by_words:.2f} by spaces alone")

reviews = (CORPORA / "reviews-ko.txt").read_text("utf-8").splitlines()
for keeper, *copies in textsim.dedup(reviews).groups:
    print(f"\nkept     {reviews[keeper]}")
    for copy in copies:
        print(f"removed  {reviews[copy]}")
