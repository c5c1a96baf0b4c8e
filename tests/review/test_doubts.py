from functools import partial

import numpy as np
import pytest

import textsim
from textsim.review import doubts
from textsim.review.removals import tally_in

WORDS = [
    f"{first}{second}ly" for first in "bcdfghjklmnp" for second in ("ar", "or", "ur", "an", "on", "un", "el", "ol")
]


by_cosine = partial(textsim.dedup, metric="cosine")
"""A verified dedup has no doubts."""


def body(seed):
    return " ".join(np.random.default_rng(seed).choice(WORDS, 40)) + f" topic{'x' * seed}"


def paired(*templates):
    """For each template, a keeper and a copy: the two halves of ``a|b`` fill its ``{}``."""
    return [form.format(word, body=body(n)) for n, (form, words) in enumerate(templates) for word in words.split("|")]


def test_the_gravest_come_first_and_plain_copies_raise_none():
    result = by_cosine(
        paired(
            ("Posted 2025-03-0{}\n{body}", "4|5"),
            ("{body} in hall {}", "1|2"),
            ("{body}{}", ".|!"),
            ("{body} is {}open", "|not "),
            ("{body} Take {} mg.", "5|50"),
        )
    )
    assert len(result) == 5
    assert [doubt[:2] for doubt in result.doubts] == [(9, 8), (3, 2), (7, 6)]
    assert result.doubts[0] == textsim.Doubt(9, 8, "a number changed: 50 mg, where the keeper has 5 mg")


def test_a_counter_on_every_page_says_nothing():
    result = by_cosine(paired(*[("{body}\nViews: {}", "10|25")] * 8, ("{body} costs ${}", "3|8")))
    assert (len(result), [doubt.removed for doubt in result.doubts]) == (9, [17])


@pytest.mark.parametrize(("ignore", "doubted"), [((), 1), ("quotes", 0)])
def test_what_the_run_ignores_raises_no_doubt(ignore, doubted):
    docs = paired(("> It costs ${}.\n{body}", "3|8"))
    result = by_cosine(docs, tokenizer=textsim.Tokenizer(ignore=ignore))
    assert (len(result), len(result.doubts)) == (1, doubted)


def test_against_counts_keepers_in_their_own_collection():
    keeper, copy = paired(("{body} costs ${}", "3|8"))
    assert by_cosine([copy], against=["engine oil", keeper]).doubts[0][:2] == (0, 1)


def test_a_table_names_the_column():
    notes = paired(*[("{body}{}", ".|!")] * 2)
    names = paired(*[("{body} size {}", sizes) for sizes in ("1|1", "1|3")])
    result = textsim.dedup(
        [{"note": note, "name": name} for note, name in zip(notes, names, strict=True)], metric="cosine"
    )
    assert (len(result), result.doubts) == (2, [(3, 2, "name: a number changed: 3, where the keeper has 1")])


def test_a_column_that_is_left_out_raises_no_doubt():
    rows = [{"id": 1, "name": "Plum jam", "day": "2024-01-05"}, {"id": 2, "name": "plum jam", "day": "2025-03-06"}]
    result = textsim.dedup(rows, metric="cosine", columns="name")
    assert (len(result), result.doubts) == (1, [])


@pytest.mark.parametrize("docs", [np.array([[1, 2.0], [1, 2.1]]), [["a", "b", "1"], ["a", "b", "2"]]])
def test_vectors_and_tokens_have_no_wording_to_doubt(docs):
    result = textsim.dedup(docs, threshold=0.4)
    assert (len(result), result.doubts) == (1, [])


def test_a_long_run_is_tallied_from_a_sample(monkeypatch):
    result = by_cosine(paired(*[("{body} costs ${}", "3|8")] * 30), threshold=0.7)
    monkeypatch.setattr(doubts, "READ_IN_FULL", 10)
    monkeypatch.setattr(doubts, "SAMPLE_SIZE", 10)
    tally = tally_in(result.run)
    assert (tally.exact, tally.read, tally.scaled(len(tally.findings))) == (False, 10, len(result.doubts))
    assert tally_in(result.run).exact  # the doubts are known by now


def test_columns_without_a_partner_raise_no_doubt_in_a_match():
    names = ["Stainless steel kettle", "Cordless vacuum cleaner", "Wool picnic blanket"]
    ours = [{"name": name, "price": f"{24 + 7 * at}.90"} for at, name in enumerate(names)]
    theirs = [{"title": name, "stock": str(at + 2)} for at, name in enumerate(names)]
    found = textsim.match(ours, theirs)
    assert len(found) == 3
    assert "where its partner has" not in found.report()
