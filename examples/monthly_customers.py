"""Clean a customer list that grows each month. A customer's group id never changes."""

from pathlib import Path

import pandas

import textsim

CORPORA = Path(__file__).resolve().parent.parent / "corpora"

customers = pandas.read_csv(CORPORA / "customers.csv", dtype=str)
january, february = customers[:12], customers[12:]

textsim.dedup(january).marked().to_csv("grouped.csv", index=False)  # this file is all the state there is

result = textsim.dedup(february, previous=pandas.read_csv("grouped.csv", dtype=str))
result.marked().to_csv("grouped.csv", index=False)
merged = result.merged(prefer={"phone": "last"})
print(f"{len(customers)} entries are {len(merged)} customers.")
print(merged[merged["size"] > 1].to_string(index=False))
