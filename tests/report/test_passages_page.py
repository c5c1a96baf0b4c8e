import pytest

from textsim import InputError, passages


def test_text_stays_text():
    attack = "<script>alert(1)</script> \x1b[2J one two"
    page = passages([attack], [attack], min_words=3).report(ids=["<b>"], source_ids=["<i>"], title="<u>")
    assert not any(raw in page for raw in ("<script", "\x1b", "<bdi><b>", "<bdi><i>", "<u>"))
    assert page.count("alert(1)&lt;/script&gt;") == 2


def test_a_streamed_source_is_shown_with_its_context(tmp_path):
    others = iter(["rye", f"{'far ' * 500}before: plum jam tart, after{' far' * 500}"])
    page = passages(["Plum jam tart"], others).report(tmp_path / "page.html")
    assert "before: </span><mark>plum jam tart</mark><span>, after" in page
    assert "<bdi>1</bdi>" in page
    assert (tmp_path / "page.html").read_text("utf-8") == page


def test_a_large_result_says_what_is_left_out(tune):
    tune(report_documents=2)
    long = " ".join(f"w{number}" for number in range(1000))
    page = passages([long, f"own words {long}", long, "w1 w2 x " * 60, long], min_words=2).report()
    assert "The 2 most covered of 4 documents" in page
    assert "own words" not in page
    assert f"{len(long) - 600:,} copied characters" in page
    assert "and 10 more passages" in passages(["w1 w2 x " * 60], [long], min_words=2).report()


def test_no_passages_and_wrong_ids():
    found = passages(["plum", "jam"])
    assert "No document holds" in found.report()
    with pytest.raises(InputError, match="2 documents"):
        found.report(ids=["a"])
    with pytest.raises(InputError, match="source_ids"):
        found.report(source_ids=["a", "b"])
