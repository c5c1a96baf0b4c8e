"""Find the near-copies in a folder, keeping the longest of each group."""

from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

folder = CORPORA / "articles"
paths = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".txt"))
texts = [path.read_text("utf-8") for path in paths]

result = textsim.dedup(texts, keep="longest")
print(f"{len(result.kept)} of {len(paths)} files stay.")
for removed, keeper, score in result:
    why = textsim.explain(texts[removed], texts[keeper], vectorizer=result.vectorizer)
    print(f"{paths[removed].relative_to(folder)} is a copy of {paths[keeper].relative_to(folder)} ({score:.2f})")
    print("  words only in the copy:", ", ".join(str(term) for term, _ in why.only_a[:6]) or "none")
