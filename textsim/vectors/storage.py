"""The file format of a saved vectorizer: one JSON object with a version."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from textsim.runtime.atomic import write_whole
from textsim.runtime.versioned import read_versioned
from textsim.text.tokenizer import settings_of, stored_tokenizer
from textsim.vectors.collection import read_numbers
from textsim.vectors.model import TermModel
from textsim.vectors.weights import PRUNED, Weighting

FORMAT = "textsim-vectorizer"
VERSION = 2
"""Version 2 added the tokenizer's rules, fold and ignore."""


def save_model(model: TermModel, path: Path) -> None:
    """Write a model, whole or not at all."""
    sample = model.sample
    stored = {
        "format": FORMAT,
        "version": VERSION,
        "tokenizer": settings_of(model.tokenizer),
        "weighting": asdict(model.weighting),
        "documents": model.n_documents,
        "terms": list(model.terms),
        "columns": model.columns,
        "frequencies": model.frequencies,
        "deviations": model.deviations,
        "sample": None if sample is None else [sample.data, sample.indices, sample.indptr],
    }
    text = json.dumps(stored, default=lambda array: array.tolist(), separators=(",", ":"))
    write_whole(path, text.encode("ascii"))


def load_model(path: Path) -> TermModel:
    """Read a model that this or an earlier release wrote."""
    return read_versioned(path, FORMAT, VERSION, _model, "Vectorizer")


def _model(stored: dict[str, Any]) -> TermModel:
    terms, n_documents = list(stored["terms"]), int(stored["documents"])
    columns, frequencies = (
        read_numbers(name, stored[name], (len(terms),)).astype(np.int64) for name in ("columns", "frequencies")
    )
    used = np.sort(columns[columns != PRUNED])
    if (used != np.arange(len(used))).any() or ((frequencies < 1) | (frequencies > n_documents)).any():
        raise ValueError("columns or frequencies out of range")
    deviations = sample = None
    if stored["deviations"] is not None:
        deviations = read_numbers("deviations", stored["deviations"], used.shape)
    if stored["sample"] is not None:
        sample = sparse.csr_array(tuple(stored["sample"]), (n_documents, len(used)), np.float64)
        sample.check_format(full_check=True)
    tokenizer, weighting = stored_tokenizer(stored["tokenizer"]), Weighting(**stored["weighting"])
    return TermModel(tokenizer, weighting, terms, columns, frequencies, n_documents, deviations, sample)
