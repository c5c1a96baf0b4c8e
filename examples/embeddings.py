"""Match by meaning, with a model as the vectorizer. The first run downloads the model."""

import json
import sys
from pathlib import Path

import textsim

try:
    from sentence_transformers import SentenceTransformer
except ImportError:
    print("This example needs sentence-transformers. Run: pip install sentence-transformers")
    sys.exit()

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

notices = [json.loads(line) for line in (CORPORA / "notices.jsonl").read_bytes().splitlines()]
texts = [notice["text"] for notice in notices]
questions = ["When are the taps dry?", "Can I learn programming?", "Has public transport been rerouted?"]

model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
for question, notice, score in textsim.nearest(questions, texts, k=1, vectorizer=model):
    by_words = textsim.similarity(questions[question], texts[notice], corpus=texts)
    print(f"{questions[question]}\n  {texts[notice][:70]}\n  {score:.2f} by meaning, {by_words:.2f} by words")
