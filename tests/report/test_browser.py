import csv
import shlex
from pathlib import Path

import pytest

import textsim
from textsim.cli import main

MARKUP = "</script><script>document.title = 'ran'</script> <img src='picture.png'> {{ 7 * 7 }}"
LEASE = "\n".join(
    f"The tenant keeps room {first}{second} clean and dry." for first in "abcdefgh" for second in "abcdefgh"
)
DOCS = {
    "5": "Take 5 mg of the syrup after each meal with a glass of water",
    "50": "Take 50 mg of the syrup after each meal with a glass of water",
    "ko": "지하 주차장 바닥 공사를 합니다",
    "<b>ko</b>": "지하주차장 바닥 공사를 합니다",
    "markup": MARKUP,
    "=1+1": MARKUP + "!",
    "lease": f"{LEASE} The rent is 900.",
    'lease, "new"': f"{LEASE.replace('clean', 'tidy', 60)} The rent is 1900.",
    "1993": "Built in 1993 on plots 1 9 and 20, and sold again in that year",
    "sold": "Built in 1993 on plots 1 9 and 20, and sold again in that year.",
    "aged": "A wine that was aged for 19 months in barrels of oak",
    "aged too": "A wine that was aged for 19 months in barrels of oak!",
    "jam": "plum jam",
    "19": "Plum jam",
    "oil": "engine oil",
    "blank": "",
}
REMOVED = "#groups h3:has(.removed) bdi"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    textsim.dedup(DOCS.values(), threshold=0.7).report(path, ids=list(DOCS), title="</title><i>Notices")
    return path


@pytest.fixture
def page(browser, report):
    browser.open(report)
    return browser


def command(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(arguments)
    assert exit.value.code == 0


def rows_of(path):
    return list(csv.reader(Path(path).read_text("utf-8-sig").splitlines()))


def test_markup_is_text(page):
    assert page.run("return document.title") == "</title><i>Notices · textsim dedup"
    assert MARKUP in page.texts(".text")
    page.search("<b>ko</b>")
    assert page.texts("#fates bdi") == ["<b>ko</b>", "ko"]
    assert page.run("return [...document.querySelectorAll('script, img, bdi b')].length") == 1


def test_search_finds_words_and_every_rows_fate(page):
    for query, removed in {"SYRUP 50": ["50"], "주차장바닥 공사": ["<b>ko</b>"], "removed": [], "(": []}.items():
        page.search(query)
        assert page.texts(REMOVED) == removed
    for id, fate in {"oil": "oil kept", "JAM": "jam kept in place of 19", "blank": "blank kept: it is empty"}.items():
        page.search(id)
        assert page.texts("#fates p") == [fate]

    page.search("19")
    assert page.texts("#fates p")[0].startswith("19 removed in favour of jam, at 1.000")
    assert page.texts("h3:has(.removed) bdi") == ["19", "aged too"]
    assert page.texts("mark, .hit") == ["19", "19"]
    assert set(page.run("return [...CSS.highlights.get('found')].map(String)")) == {"19"}
    page.search("")
    assert len(page.texts(REMOVED)) == 7


def test_a_number_far_into_a_long_text_is_flagged_and_every_fold_opens(page):
    page.click("#numbers")
    assert sorted(page.texts("#groups .pair .number")) == ["1900", "5", "50", "900"]
    page.search('lease, "new"')
    page.click("#hits .score")
    page.press("o")
    assert page.texts("#hits del").count("tidy") == 60
    shown = page.run("return document.querySelectorAll('#hits .text')[1].innerText")
    assert shown.count("\n") == LEASE.count("\n")
    page.search("")
    page.click("#numbers")


def test_a_fold_opens_by_a_click(page):
    before = page.texts("del").count("tidy")
    page.click("button.gap")
    assert before < page.texts("del").count("tidy") == 60


def test_a_narrow_window_keeps_its_links_and_they_reach_their_headings(browser, tmp_path):
    docs = [[f"word{n}-{k}" for k in range(size)] for n in range(20) for size in (20, 19, 14)]
    textsim.dedup(docs, metric="jaccard").report(tmp_path / "long.html")
    browser.resize(400)
    browser.open(tmp_path / "long.html")
    assert browser.run("return document.documentElement.scrollWidth <= innerWidth")
    browser.click("a[href='#near']")
    edge = "return document.querySelector(arguments[0]).getBoundingClientRect()[arguments[1]]"
    gap = browser.run(edge, "#near", "top") - browser.run(edge, "nav", "bottom")
    browser.resize(1200)
    assert 0 <= gap < 20


def test_marks_have_more_than_a_colour(page):
    style = "getComputedStyle(document.querySelector(`.pair ${arguments[0]}:not(.number)`))"
    lines = [
        page.run(f"return {style}.textDecorationLine + {style}.textDecorationStyle", tag) for tag in ("del", "ins")
    ]
    assert lines == ["underlinedashed", "underlinesolid"]


def test_answers_by_mouse_and_keys_outlast_a_reload_and_the_command_applies_them(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "it's $(my) <b>file.csv"
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *DOCS.items()])
    command("dedup", name, "-qt0.7", "-o", "clean.csv", "--report", "report.html", "-c", "text")
    browser.open(tmp_path / "report.html")
    assert "--decisions" not in browser.texts("#command")[0]

    browser.click(".pair[data-left='5'] [value=different]")
    browser.click(".pair[data-left='7'] .score")
    browser.press("dsu")
    browser.click(".pair[data-left='3'] [value=same]")
    browser.open(tmp_path / "report.html")
    assert browser.texts("#save") == ["Save 3 answers"]
    assert sorted(browser.texts("[aria-pressed=true]")) == ["Different", "Different", "Same"]

    saved = browser.download("#save", tmp_path)
    assert rows_of(saved) == [
        ["left", "right", "same"],
        ["markup", "'=1+1", "no"],
        ["lease", 'lease, "new"', "no"],
        ["ko", "<b>ko</b>", "yes"],
    ]
    browser.click("#thresholds [value='1.0']")
    program, *arguments = shlex.split(browser.texts("#command")[0])
    assert (program, arguments[1], arguments[-4:]) == ("textsim", name, ["--threshold", "1", "--decisions", saved.name])
    command(*arguments)
    kept = {row[0] for row in rows_of("clean.csv")}
    assert {"=1+1", 'lease, "new"', "50"} <= kept
    assert not {"<b>ko</b>", "19"} & kept

    browser.open(tmp_path / "report.html")
    assert browser.texts("#save") == ["Save 3 answers"]
    assert len(browser.texts("[aria-pressed=true]")) == 3


def test_a_match_takes_its_runner_up(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("left.csv").write_text("id,name\n가,Harbour Cafe\nz,Zinc\n", "utf-8")
    Path("right.csv").write_text("id,name\na,Harbour Cafe East\nb,Harbour Cafe North\n", "utf-8")
    command("match", "left.csv", "right.csv", "-q", "-o", "matched.csv", "--report", "report.html")
    browser.open(tmp_path / "report.html")
    assert browser.texts("#groups .fate") == ["left", "partner", "left", "runner-up"]
    browser.press("jss")  # a row has one partner, so the second answer replaces the first
    assert rows_of(browser.download("#save", tmp_path))[1:] == [["가", "b", "yes"]]
    command(*shlex.split(browser.texts("#command")[0])[1:])
    assert rows_of("matched.csv")[1][:3] == ["가", "Harbour Cafe", "b"]
    browser.search("z")
    assert browser.texts("#fates p") == ["z unmatched"]
