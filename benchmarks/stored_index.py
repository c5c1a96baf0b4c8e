"""A stored index beside scikit-learn: python benchmarks/stored_index.py TEXTS.jsonl[.gz]"""

import gzip
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import textsim

QUERIES = 15
OPEN_AND_QUERY = """
import json, sys, time
import textsim
path, query = json.load(sys.stdin)
start = time.perf_counter()
textsim.Index(path).query(query)
print(time.perf_counter() - start)
"""


def _seconds(call, *arguments) -> float:
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def measure(texts: list[str]) -> list[dict]:
    """Time building, opening in a fresh process (imports aside), and the median later query for five neighbours."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.neighbors import NearestNeighbors

    queries = texts[:: max(1, len(texts) // QUERIES)][:QUERIES]
    with TemporaryDirectory() as folder, textsim.Index(path := Path(folder, "index.db")) as index:
        building = _seconds(index.add, texts)
        request = json.dumps([str(path), queries[0]])
        opening = float(subprocess.check_output([sys.executable, "-c", OPEN_AND_QUERY], input=request, text=True))
        index.query(queries[0])
        later = median(_seconds(index.query, query) for query in queries)

    vectorizer, start = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 2)), perf_counter()
    matrix = vectorizer.fit_transform(texts)
    fitting = perf_counter() - start
    peer = NearestNeighbors(n_neighbors=min(5, len(texts)), metric="cosine", algorithm="brute").fit(matrix)
    brute = median(_seconds(lambda text: peer.kneighbors(vectorizer.transform([text])), query) for query in queries)
    rows = [
        ("build a stored index", "TfidfVectorizer (char_wb 1-2)", building, fitting),
        ("open it and answer a first query", "TfidfVectorizer (char_wb 1-2)", opening, fitting),
        ("a later query", "NearestNeighbors (brute)", later, brute),
    ]
    return [dict(zip(("work", "peer", "seconds", "peer_seconds"), row, strict=True)) for row in rows]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with (gzip.open if sys.argv[1].endswith(".gz") else open)(sys.argv[1], "rb") as lines:
        corpus = [json.loads(line)["text"] for line in lines if line.strip()]
    for result in measure(corpus):
        print(json.dumps(result))
