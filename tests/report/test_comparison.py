import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from textsim import Tokenizer
from textsim.report.comparison import MAX_SHOWN, compare, compare_texts
from textsim.report.folding import MOST_HELD, Piece, opened
from textsim.tuning import tuning
from textsim.vectors.collection import read_collection

LONG = " ".join(f"word{chr(97 + n % 26)}{chr(97 + n // 26 % 26)}{chr(97 + n // 676 % 26)}" for n in range(17_000))


def unfolded(parts):
    return [part for part in parts if isinstance(part, Piece)]


def marks(parts):
    pieces = unfolded(parts)
    return " ".join(f"#{text}" if kind == "number" else text for kind, text in pieces if kind in ("changed", "number"))


@pytest.mark.parametrize(
    ("a", "b", "in_a", "in_b"),
    [
        ("The red plum", "the  GREEN plum", "red", "GREEN"),
        ("plum jam", "plum jams", "jam", "jams"),
        ("pay 1,200.50 now", "pay 1,200.75 now", "#1,200.50", "#1,200.75"),
        ("it is -5 today", "it is 5 today", "#-5", "#5"),
        ("from 9 until 5", "from 5 until 9", "until  #5", "#5  until"),
        ("room A4", "room A5", "A #4", "A #5"),
        ("무선 청소기를 추천", "무선청소기는추천", "를", "는"),
        ("오전 9시부터", "오전 10시부터", "#9", "#10"),
        ("회의록", unicodedata.normalize("NFD", "회의록"), "", ""),
        ("我们明天去图书馆", "我们今天去图书馆", "明", "今"),
        ("会议三点开始", "会议五点开始", "#三", "#五"),
        ("会議は３時からです", "会議は4時までです", "#３ から", "#4 まで"),
        ("ＡＢＣ don’t", "abc don't", "", ""),
        ("कमल का फूल", "कमला का फूल", "कमल", "कमला"),
    ],
)
def test_what_is_marked(a, b, in_a, in_b):
    comparison = compare_texts(a, b)
    assert (marks(comparison.document), marks(comparison.keeper)) == (in_a, in_b)
    assert comparison.numbers_differ == ("#" in in_a)


def test_a_number_that_moved_with_its_sentence_has_not_changed():
    assert not compare_texts(
        "Bus 42 is late. We are very sorry for it.", "We are very sorry for it. Bus 42 is late."
    ).numbers_differ


words = st.lists(st.sampled_from(["plum ", "jam ", "tart ", "1 ", "2.5 ", "가", "나 ", "! ", "\n"]), max_size=40).map(
    "".join
)


@pytest.mark.parametrize("cells", [30, 10**6])
@given(start=words, a=words, b=words, end=words)
def test_nothing_is_lost_and_what_is_unmarked_is_the_same(cells, start, a, b, end):
    a, b = start + a + end, start + b + end
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tuning, "alignment_cells", cells)
        sides = compare_texts(a, b)[:2]
    assert ["".join(piece.text for piece in side) for side in sides] == [a, b]
    left, right = ("".join(text for kind, text in side if kind == "same").split() for side in sides)
    assert "".join(left) == "".join(right)


def test_changes_far_apart_in_long_texts_are_found():
    inserted = "new sentence " * 2000
    comparison = compare_texts(
        f"draft {LONG} 5 mg {LONG}", f"final {LONG[:80_000]}{inserted}{LONG[80_000:]} 9 mg {LONG}"
    )
    assert marks(comparison.document) == "draft #5"
    assert marks(comparison.keeper).startswith("final new sentence")


@pytest.mark.parametrize("change", [str, str.upper, lambda text: text.replace(" ", "\n")])
def test_a_passage_is_found_inside_a_long_keeper(change):
    comparison = compare_texts(change(LONG[96_000:96_399]), LONG, contained=True)
    assert marks(comparison.document) == marks(comparison.keeper) == ""
    assert "".join(text for kind, text in opened(comparison.keeper) if kind == "same").strip() == LONG[96_000:96_399]


def test_a_passage_with_new_ends_leaves_the_rest_of_its_keeper_unmarked():
    comparison = compare_texts(f"Note {LONG[96_000:96_399]} 77", LONG, contained=True)
    assert (marks(comparison.document).split(), marks(comparison.keeper)) == (["Note", "#77"], "")


@pytest.mark.parametrize(
    "texts",
    [
        (LONG, LONG[::-1]),
        ("a b " * 10**5, "a " * 10**5),
        ("x" * 400_000, "y" * 400_000),
        ("가" * 40_000, "가나" * 10_000),
    ],
    ids=["unrelated", "repetitive", "one word", "korean"],
)
def test_long_texts_give_short_comparisons(texts):
    comparison = compare_texts(*texts)
    assert marks(comparison.document + comparison.keeper)
    for side in comparison[:2]:
        assert sum(len(piece.text) for piece in unfolded(side)) < 2 * MAX_SHOWN
        assert sum(len(piece.text) for piece in opened(side)) < 1.1 * MOST_HELD


def test_folds_hold_the_whole_text_and_leave_a_late_number_in_sight():
    a, b = LONG[:20_000] + " rent 900", LONG[:20_000].replace("wordz", "\nWordy") + " rent 1900"
    comparison = compare_texts(a, b)
    assert ["".join(piece.text for piece in opened(side)) for side in comparison[:2]] == [a, b]
    assert comparison.numbers_differ
    assert marks(comparison.document).endswith("#900")
    assert any("differences" in part.label for part in comparison.document if not isinstance(part, Piece))


@pytest.mark.parametrize(
    ("other", "remark"),
    [
        ("plum jam 1", "identical"),
        ("plum\n jam 1", "only the spacing differs"),
        ("plumjam 1", "only the spacing differs"),
        ("Plum jam 1", "only letter case differs"),
        ("plum jam １", "only the form of characters differs"),
        ("plum jam 2", ""),
    ],
)
def test_a_difference_that_has_no_mark_is_named(other, remark):
    assert compare_texts("plum jam 1", other).remark == remark


@pytest.mark.parametrize(
    "docs", [["JS, Web-Dev; css", "js,web dev"], [["JS", "Web-Dev", "css"], ["javascript", "web dev"]]]
)
def test_tags_that_count_as_one_are_shared(docs):
    docs, tokenizer = read_collection(docs), Tokenizer("tags", aliases={"js": "javascript"})
    assert compare(docs, 0, docs, 1, tokenizer=tokenizer).document == [
        ("same", "JS"),
        ("same", "Web-Dev"),
        ("changed", "css"),
    ]


def test_token_lists_differ_as_sets():
    docs = read_collection([["red", "tea", "v2"], ["tea", "red"], set(range(500)), set(range(499))])
    assert [marks(side) for side in compare(docs, 0, docs, 1)[:2]] == ["#v2", ""]
    many = compare(docs, 2, docs, 3).document
    assert (many[0].text, many[-1].label, len(opened(many))) == ("499", "440 more", 500)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_vectors_show_the_dimensions_that_differ_most(form):
    rows = np.ones((2, 50))
    rows[1, 33] = 0
    docs = read_collection(form(rows))
    assert [marks(side) for side in compare(docs, 0, docs, 1)[:2]] == ["[33] 1", "[33] 0"]
