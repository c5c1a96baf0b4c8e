"""Use textsim's vectors in scikit-learn: classify products by their neighbours, then cluster them."""

import csv
from pathlib import Path

from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

with (CORPORA / "products.csv").open(encoding="utf-8", newline="") as file:
    products = [row for row in csv.DictReader(file) if row["name"].isascii() and row["price"] != "NA"]
names = [row["name"] for row in products]
bands = ["over 40" if float(row["price"]) > 40 else "up to 40" for row in products]

classifier = make_pipeline(textsim.Vectorizer("chars"), KNeighborsClassifier(1, metric="cosine")).fit(names, bands)
new = ["cordless vacum VC-500", "steel kettle, 1 litre"]
for name, band in zip(new, classifier.predict(new), strict=True):
    print(f"{name}: probably costs {band}")

labels = make_pipeline(textsim.Vectorizer("chars"), KMeans(4, n_init=10, random_state=0)).fit_predict(names)
for label in range(4):
    print(f"cluster {label}:", "; ".join(name for name, own in zip(names, labels, strict=True) if own == label))
