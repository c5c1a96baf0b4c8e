"""Passages and strip_repeats against their definitions, worked out with plain sets of runs."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textsim
from textsim import InputError, Tokenizer, passages, strip_repeats
from textsim.text.words import locate_words
from textsim.text_reuse import windows, words
from textsim.tuning import tuning

PIECES = ["a ", "A,\n", "b ", "가", "가 ", "나", "中", "７ ", "ß ", "ss ", "… "]
texts = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)
collections = st.lists(texts, max_size=6)
seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)


def words_of(text):
    return locate_words(text, Tokenizer())


def weight(located):
    return sum(1 if word.unspaced else 2 for word in located)


def runs(text, min_words=0):
    """Every run of at least that length, with its span."""
    located = words_of(text)
    spans = ((start, stop) for stop in range(len(located) + 1) for start in range(stop))
    long = (span for span in spans if weight(located[slice(*span)]) >= 2 * min_words)
    return [(tuple(word.text for word in located[slice(*span)]), span) for span in long]


def covered_words(docs, others, min_words):
    for number, text in enumerate(docs):
        known = {run for source in (docs[:number] if others is None else others) for run, _ in runs(source)}
        wanted = runs(text, min_words if others is None else min(min_words, weight(words_of(text)) / 2))
        yield {at for run, span in wanted if run in known for at in range(*span)}


def check(docs, others, min_words):
    found = passages(docs, others if others is None else iter(others), min_words=min_words)
    for number, covered in enumerate(covered_words(docs, others, min_words)):
        located = words_of(docs[number])
        assert found.coverage[number] == weight(located[at] for at in covered) / max(1, weight(located))
        rows = [row for row in found if row.doc == number]
        held = [{at for at, word in enumerate(located) if row.start <= word.start < row.end} for row in rows]
        assert set().union(*held) == covered
        assert all(own - set().union(*held[:at], *held[at + 1 :]) for at, own in enumerate(held))
    for row in found:
        assert others is not None or row.source < row.doc
        source = (docs if others is None else others)[row.source][row.source_start : row.source_end]
        assert Tokenizer("shingles", ngram=1)(docs[row.doc][row.start : row.end]) == Tokenizer("shingles", ngram=1)(
            source
        )


def check_strip(docs, min_words, min_docs, keep_first):
    holders = {}
    for number, text in enumerate(docs):
        for run, _ in runs(text, min_words):
            holders.setdefault(run, set()).add(number)
    expected = []
    for number, text in enumerate(docs):
        located, cut = words_of(text), set()
        for run, (start, stop) in runs(text, min_words):
            if len(holders[run]) >= min_docs and not (keep_first and number == min(holders[run])):
                cut.update(range(located[start].start, located[stop - 1].end))
        expected.append([character for at, character in enumerate(text) if at not in cut])
    stripped = strip_repeats(docs, min_words=min_words, min_docs=min_docs, keep_first=keep_first)
    assert stripped == list(map("".join, expected))


@pytest.fixture(params=["plain", "colliding hashes in tiny blocks"], scope="module")
def _conditions(request):
    def colliding(*arguments, hashed=windows.hashed_windows, **keywords):
        spans, keys = hashed(*arguments, **keywords)
        return spans, keys & np.uint64(1)  # the lowest bit is no hash, but the window's weight

    with pytest.MonkeyPatch.context() as patch:
        if request.param != "plain":
            patch.setattr(windows, "hashed_windows", colliding)
            patch.setattr(words, "hash_spans", lambda text, spans: np.zeros(len(spans), np.uint32))
            patch.setattr(tuning, "step_size", 40)
        yield


@pytest.mark.usefixtures("_conditions")
class TestDefinitions:
    @seeded
    @given(collections, st.integers(1, 3))
    def test_within(self, docs, min_words):
        check(docs, None, min_words)

    @seeded
    @given(collections, collections, st.integers(1, 4))
    def test_against(self, docs, others, min_words):
        check(docs, others, min_words)

    @seeded
    @given(collections, st.integers(2, 3), st.integers(2, 3), st.booleans())
    def test_strip(self, docs, min_words, min_docs, keep_first):
        check_strip(docs, min_words, min_docs, keep_first)


def test_places_count_the_characters_as_given():
    source = "😀 ﬁne™ — The STRASSE was recom-\nmended at 1,000 € (회의 록을)."
    doc = "Cafe\u0301\u200b: the Straße was recommended\r\nat １０００ €, 회의록을 봤다"
    for found in (passages([source, doc], min_words=5), passages([doc], [source], min_words=5)):
        [row] = found
        assert doc[row.start : row.end] == "the Straße was recommended\r\nat １０００ €, 회의록을"
        assert source[row.source_start : row.source_end] == "The STRASSE was recom-\nmended at 1,000 € (회의 록을"


@pytest.mark.parametrize("run", ["가 b c", "b c 가", "가 b 나 c"])
def test_a_half_word_at_the_edge_of_a_run_is_covered(run):
    assert passages([run, run], min_words=2).coverage.tolist() == [0, 1]


def test_a_copy_has_one_source_though_its_heading_is_older():
    docs = ["all rights reserved by us", "all rights reserved: plum jam on toast"]
    assert passages([*docs, docs[1]], min_words=3).source.tolist() == [0, 1]
    assert passages(docs[1:], docs, min_words=3).source.tolist() == [1]


def test_a_short_document_must_occur_whole_and_in_one_source():
    docs = ["plum jam", "jam tart", "Plum jam!", "plum", "", "plum jam pot"]
    assert passages(docs, ["buy plum jam", "tart"]).coverage.tolist() == [1, 0, 1, 1, 0, 0]
    assert len(passages(docs)) == 0


def test_repetition_gives_few_rows():
    echo, notice = "la " * 100_000, " ".join(f"w{number}" for number in range(30))
    assert len(passages([echo])) == 0
    assert len(passages([echo, echo])) == len(passages([echo], [echo])) == 1
    assert len(passages([echo[:60], echo])) == 100_000 / 20
    assert passages([notice] * 5000).source.tolist() == [0] * 4999


def test_a_stream_is_not_held(tune):
    tune(step_size=1000)
    others = (f"{'filler ' * 200} entry {number} is here {'filler ' * 200}" for number in range(100))
    found = passages(["entry 73 is here"], others)
    assert found.source.tolist() == [73]
    assert [len(excerpt.text) < 300 for excerpt in found._run.excerpts] == [True]


def test_frames_carry_labels():
    docs = pd.Series(["plum jam tart", None, "Plum jam!"], index=["a", "b", "c"])
    row = {"doc": 2, "start": 0, "end": 8, "source": 0, "source_start": 0, "source_end": 8}
    found = passages(docs, min_words=2)
    assert (
        found.to_pandas().to_dict("records")
        == found.to_polars().to_dicts()
        == [row | {"doc_label": "c", "source_label": "a"}]
    )
    assert "Plum jam" in found._repr_html_()
    assert passages(["jam tart"], docs).to_pandas()["source_label"].tolist() == ["a"]


def test_a_run_longer_than_every_document():
    assert passages(["plum jam", "plum jam"], ["plum jam"], min_words=10**30).coverage.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: passages("one text"), "Put it in a list"),
        (lambda: passages(["a"], "one text"), "others must be"),
        (lambda: passages([["ready", "tokens"]]), r"docs\[0\] is of type list"),
        (lambda: passages(["a"], iter(["a", b"b"])), r"others\[1\] is of type bytes"),
        (lambda: passages(pd.DataFrame({"text": ["a"]})), "Pass one column"),
        (lambda: passages(["a"], min_words=0), "min_words"),
        (lambda: strip_repeats(["a"], min_docs=1), "min_docs"),
        (lambda: strip_repeats(["a"], keep_first="no"), "keep_first"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_too_many_words(tune):
    tune(max_words=4)
    with pytest.raises(textsim.LimitError, match="at most 4 words"):
        passages(["one two three four five"])
