"""Score a near-copy and an unrelated notice under every metric."""

import json
from pathlib import Path

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

notices = [json.loads(line) for line in (CORPORA / "notices.jsonl").read_bytes().splitlines()]
texts = {notice["id"]: notice["text"] for notice in notices}

print(f"{'metric':18}{'near-copy':>10}{'unrelated':>11}  true metric")
for name, metric in textsim.METRICS.items():
    others = [texts["n16"], texts["n02"]]
    near, far = textsim.similarity_matrix([texts["n01"]], others, metric=name, corpus=texts.values())[0]
    print(f"{name:18}{near:10.3f}{far:11.3f}  {'yes' if metric.true_metric else 'no'}")
