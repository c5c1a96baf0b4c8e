"""Search by meaning, with a sentence model blended into the score. The first run downloads the model."""

import json
import sys
from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"
MODEL = "sentence-transformers/all-MiniLM-L6-v2"

notices = [json.loads(line) for line in (CORPORA / "notices.jsonl").read_bytes().splitlines()]
texts = [notice["text"] for notice in notices]
questions = ["When are the taps dry?", "Can I learn programming?", "Has public transport been rerouted?"]

try:
    found = textsim.nearest(questions, texts, k=1, model=MODEL, blend=0.7)
except textsim.MissingExtraError as error:
    print(error)
    sys.exit()

for question, notice, score in found:
    by_meaning = found.explain(question, notice).model.weight
    print(f"{questions[question]}\n  {texts[notice][:70]}\n  {score:.2f}, of which {by_meaning:.2f} by meaning")
