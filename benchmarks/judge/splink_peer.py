"""Splink, given what its tutorial asks for: typed comparisons, several blocking rules, a prior and two rounds of EM.

The people's rules are those of its own examples for these sets. It has no example for citations.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.judge.sets import Labelled


class Setup(NamedTuple):
    """Each rule is the SQL expressions that must be equal, with semicolons between them."""

    kinds: dict[str, str]
    blocks: Sequence[str]
    sure: Sequence[str]
    training: Sequence[str]


_CITATIONS = {"title": "text", "author": "text", "year": "category", "volume": "category", "pages": "code"}
_CITATION_RULES = ["substr(title,1,15)", "substr(author,1,8);year", "pages", "volume;year"], ["title;year"]
_CITATION_TRAINING = ["substr(title,1,30)", "year;volume"]
_JOURNALS = Setup(_CITATIONS | {"journal": "text"}, *_CITATION_RULES, _CITATION_TRAINING)
SETUPS = {
    "bib-stroke": _JOURNALS,
    "bib-respiratory": _JOURNALS,
    "cora": Setup(_CITATIONS | {"venue": "text"}, *_CITATION_RULES, _CITATION_TRAINING),
    "febrl2": Setup(
        {"given_name": "name", "surname": "name", "date_of_birth": "code", "soc_sec_id": "code", "postcode": "category",
         "street_number": "category"},
        ["soc_sec_id", "given_name", "surname", "date_of_birth", "postcode"],
        ["soc_sec_id", "given_name;surname;date_of_birth"],
        ["date_of_birth", "postcode"],
    ),
    "historical-people": Setup(
        {"first_name": "name", "surname": "name", "dob": "date", "postcode_fake": "postcode", "birth_place": "category",
         "occupation": "category"},
        ["substr(first_name,1,3);substr(surname,1,4)", "surname;dob", "first_name;dob", "postcode_fake;first_name",
         "postcode_fake;surname", "dob;birth_place", "substr(postcode_fake,1,3);dob",
         "substr(postcode_fake,1,3);first_name", "substr(postcode_fake,1,3);surname",
         "substr(first_name,1,2);substr(surname,1,2);substr(dob,1,4)"],
        ["first_name;surname;dob", "substr(first_name,1,2);surname;substr(postcode_fake,1,2)", "dob;postcode_fake"],
        ["first_name;surname", "dob"],
    ),
}  # fmt: skip


def find_keepers(labelled: Labelled, thresholds: Sequence[float]) -> list[np.ndarray]:
    """At each threshold, the first row of each row's cluster."""
    import pyarrow
    from splink import DuckDBAPI, Linker, SettingsCreator, block_on

    def rules(written: Sequence[str]) -> list:
        return [block_on(*rule.split(";")) for rule in written]

    setup, (table,) = SETUPS[labelled.name], labelled.tables
    cleaned = {name: [cell.lower().strip() or None for cell in table[name]] for name in setup.kinds}
    records = DuckDBAPI().register(pyarrow.table(cleaned | {"unique_id": np.arange(len(labelled.things[0]))}))
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=[_comparison(column, kind) for column, kind in setup.kinds.items()],
        blocking_rules_to_generate_predictions=rules(setup.blocks),
    )
    linker = Linker(records, settings, log_level="ERROR")
    linker.training.estimate_probability_two_random_records_match(rules(setup.sure), recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=5e6, seed=0)
    for rule in rules(setup.training):
        linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)
    scored = linker.inference.predict(threshold_match_probability=min(thresholds))

    keepers = []
    for threshold in thresholds:
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(scored, threshold).as_duckdbpyrelation()
        labels = clusters.order("unique_id").project("cluster_id").fetchnumpy()["cluster_id"]
        _, first_row, cluster = np.unique(labels, return_index=True, return_inverse=True)
        keepers.append(first_row[cluster])
    return keepers


def _comparison(column: str, kind: str) -> object:
    from splink import comparison_library as library

    return {
        "name": lambda: library.NameComparison(column),
        "date": lambda: library.DateOfBirthComparison(column, input_is_string=True),
        "postcode": lambda: library.PostcodeComparison(column),
        "category": lambda: library.ExactMatch(column).configure(term_frequency_adjustments=True),
        "code": lambda: library.DamerauLevenshteinAtThresholds(column, [1, 2]),
        "text": lambda: library.JaroWinklerAtThresholds(column, [0.95, 0.88, 0.7]),
    }[kind]()
