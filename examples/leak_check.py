"""Find test sentences that were copied into training documents."""

from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

paths = sorted((CORPORA / "articles").glob("*.txt"))
train = [path.read_text("utf-8") for path in paths]
copied = " ".join(train[0].split()[20:34])
test = [copied, "Knead nothing, and let the dough rest in a cold room overnight."]

print("Cosine finds", len(textsim.dedup(test, against=train)), "leaks.")
leaks = textsim.dedup(test, against=train, metric="containment", tokenizer="shingles")
print("Containment of shingles finds", len(leaks), "of", len(test), "sentences:")
for sentence, source, score in leaks:
    print(f"  {test[sentence]!a} is {score:.0%} inside {paths[source].name}")
