import pytest

from textsim import InputError, passages
from textsim.report.writing import Shortener

FOOTER = "This message is private, so delete it if it is not for you"
LONG = " ".join(f"w{number}" for number in range(1000))


def test_text_stays_text(browser, tmp_path):
    markup = "</script><script>document.title = 'ran'</script> \x1b[2J one two"
    passages([markup], [markup], min_words=3).report(tmp_path / "p.html", ids=["<b>"], source_ids=["<i>"], title="<u>")
    browser.open(tmp_path / "p.html")
    browser.click(".holders a")
    browser.wait_for(".passage")
    assert browser.run("return document.title") == "<u> · textsim passages"
    assert browser.texts("details bdi") == ["<b>", "<i>"]
    assert browser.texts(".passage .text") == [markup.replace("\x1b", "\\u001b")] * 2


def test_the_commonest_comes_first_and_search_index_and_gaps_lead_to_the_rest(browser, tmp_path):
    docs = [LONG, f"Own words. {LONG}", *(f"Note {number}: n{number}. {FOOTER}" for number in range(70))]
    passages(docs, min_words=8).report(tmp_path / "p.html")
    browser.open(tmp_path / "p.html")
    assert browser.texts(".common h2") == ["In 70 documents", "In 2 documents"]
    browser.click(".common button.gap")
    assert "w500" in browser.texts(".folded")[0]

    browser.click("[href='#documents']")
    browser.wait_for("summary")
    browser.click("#list > .more")
    assert len(browser.texts("summary")) == 70
    browser.search('"own words" w500')
    browser.wait_for(".passage")
    assert browser.texts("summary bdi") == ["1"]
    assert "w500" in browser.texts(".folded")[0]


def test_a_streamed_source_is_held_with_its_context(tmp_path):
    others = iter(["rye", f"{'far ' * 500}before: plum jam tart, after{' far' * 500}"])
    page = passages(["Plum jam tart"], others).report(tmp_path / "page.html")
    assert 'far before: ","plum jam tart",", after far' in page
    assert (tmp_path / "page.html").read_text("utf-8") == page


def test_long_texts_share_the_room():
    texts = ["a" * 10, "b" * 200, "c" * 5000, "d" * 9000]
    held = list(map(Shortener.to_fit(map(len, texts), room=1010), texts))
    assert held == [*texts[:2], ("c" * 200, 4600, "c" * 200), ("d" * 200, 8600, "d" * 200)]


def test_no_passages_and_wrong_ids():
    found = passages(["plum", "jam"])
    assert "No document holds" in found.report()
    with pytest.raises(InputError, match="2 documents"):
        found.report(ids=["a"])
    with pytest.raises(InputError, match="source_ids"):
        found.report(source_ids=["a", "b"])
