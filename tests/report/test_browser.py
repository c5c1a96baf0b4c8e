"""Whole rounds in real browsers: on the offline page, with real downloads, and against a real server."""

import csv
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import textsim
from textsim.cli import main

MARKUP = "</script><script>document.title = 'ran'</script> <img src='picture.png'> {{ 7 * 7 }}"
LEASE = "\n".join(f"The tenant keeps room {one}{two} clean and dry." for one in "abcdefgh" for two in "abcdefgh")
DOCS = {
    "5": "Take 5 mg of the syrup after each meal with a glass of water",
    "50": "Take 50 mg of the syrup after each meal with a glass of water",
    "ko": "지하 주차장 바닥 공사를 합니다",
    "<b>ko</b>": "지하주차장 바닥 공사를 합니다",
    "markup": MARKUP,
    "=1+1": MARKUP + "!",
    "lease": f"{LEASE} The rent is 900.",
    'lease, "new"': f"{LEASE.replace('clean', 'tidy', 60)} The rent is 1900.",
    "aged": "A wine that was aged for 19 months in barrels of oak",
    "aged too": "A wine that was aged for 19 months in barrels of oak!",
    "jam": "plum jam",
    "19": "Plum jam",
    "jam 3": "PLUM JAM",
    "oil": "engine oil \u202e",
    "blank": "",
}
NAME = "it's $(my) 50% file.csv"
DEDUP = ["dedup", NAME, "-q", "-mcosine", "-t0.7", "-o", "clean.csv"]
FOCUSED, APPLIED, REMOVED = ".stop:focus bdi", "#counts div:last-child dd", "#counts .bad"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(DOCS.items())


def save(rows):
    with Path(NAME).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *rows])


def command(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(arguments)
    assert exit.value.code == 0


def rows_of(path, width=3):
    return [row[:width] for row in csv.reader(Path(path).read_text("utf-8-sig").splitlines(keepends=True))][1:]


def removed():
    return set(DOCS) - {id for (id,) in rows_of("clean.csv", 1)}


def test_reading_and_searching(browser, tmp_path):
    result = textsim.dedup(DOCS.values(), metric="cosine", threshold=0.7)
    result.report("report.html", ids=list(DOCS), title="</title><i>Notices")
    browser.open(tmp_path / "report.html")
    assert browser.run("return document.title") == "</title><i>Notices · textsim dedup"
    assert MARKUP in browser.texts(".text")
    assert browser.run("return document.querySelectorAll('script, img, bdi b').length") == 1

    found = {
        "SYRUP 50": ["50", "5"],
        "주차장바닥 공사 <b>": ["<b>ko</b>", "ko"],
        '"take 50 mg"': ["50", "5"],
        '"50 take"': [],
        "OIL": ["oil"],
        "(": [],
    }
    for query, ids in found.items():
        browser.search(query)
        assert browser.texts("#list bdi") == ids
    browser.search("engine")
    assert (browser.texts("#list .fate"), browser.texts("#list .text")) == (["kept"], ["engine oil \\u202e"])
    assert browser.run("return [...CSS.highlights.get('found')].map(String)") == ["engine"]

    browser.search("")
    browser.press('/lease, "new"\n')
    assert browser.texts(":focus .number") == ["1900", "900"]
    browser.press("oo")
    closed = browser.texts(":focus del").count("tidy")
    browser.press("o")
    assert {closed, browser.texts(":focus del").count("tidy")} > {60}
    browser.press("/\x1b")
    assert browser.run("return document.activeElement.id") != "search"

    browser.follow("[href='#rerun']")
    for typed in ("80", "0"):
        browser.search(typed, "#threshold")
        assert browser.texts("#command")[0].startswith("A threshold is")

    browser.resize(360)
    browser.follow("[href='#paired']")
    assert browser.run("return document.documentElement.scrollWidth <= innerWidth")
    assert browser.run("return document.querySelector('nav').offsetHeight") < 100
    browser.resize(1200)


def test_two_rounds_of_saving_and_running_again(browser, tmp_path):
    def run_again():
        browser.download("#save", tmp_path)
        browser.wait_for("#command")
        command(*shlex.split(browser.texts("#command")[0])[1:])
        browser.open(tmp_path / "report.html")

    command(*DEDUP, "--report", "report.html")
    browser.open(tmp_path / "report.html")
    browser.press("/19\nd")  # the row with this id, and not the texts that hold it
    browser.press("/=1+1\nsu")
    browser.press("x")
    browser.open(tmp_path / "report.html")
    browser.follow("[href='#answers']")
    assert browser.texts(".standing") == ["not applied yet"] * 2

    save(reversed(DOCS.items()))  # the answers follow their rows, in the file and in the browser
    run_again()
    (saved,) = tmp_path.glob("*-decisions.csv")
    assert rows_of(saved) == [["19", "jam", "no"], ["'=1+1", "", "keep"]]
    assert "=1+1" not in removed()
    assert len({"jam", "19", "jam 3"} - removed()) == 2

    browser.press("/5\nd")  # and an answer that is not saved outlasts another run
    command(*DEDUP, "--report", "report.html", "--decisions", saved.name)
    browser.open(tmp_path / "report.html")
    browser.follow("[href='#answers']")
    assert sorted(browser.texts(".standing")) == ["holds", "holds", "not applied yet"]
    run_again()
    assert (browser.texts(APPLIED), {"5", "50"} & removed()) == (["3"], set())

    browser.follow("[href='#rerun']")
    for shell, name in {
        "PowerShell": "'it''s $(my) 50% file.csv'",
        "cmd.exe": '''"it's $(my) 50"^%" file.csv"''',
    }.items():
        browser.search(shell, "#shell")
        assert browser.texts("#command")[0].startswith(f"textsim dedup {name} ")


def test_a_match_picks_among_candidates_and_gives_a_row_one_partner(browser, tmp_path):
    Path("left.csv").write_text("id,name\n가,Harbour Cafe\n나,Harbour Cafe West\nz,Zinc\n", "utf-8")
    Path("right.csv").write_text("id,name\na,Harbour Cafe East\nb,Harbour Cafe North\nc,Metal works\n", "utf-8")
    command("match", "left.csv", "right.csv", "-qmcosine", "--one-to-one", "-o", "matched.csv", "--report", "r.html")
    browser.open(tmp_path / "r.html")
    for row, partners in {0: [0, 1], 1: [1]}.items():  # each later answer replaces the one before
        browser.follow(f"[href='#pick/{row}']")
        for partner in partners:
            browser.click(f"[data-right='{partner}'] [value=same]")
        browser.follow("[href='#paired']")
    browser.follow("[href='#near']")
    browser.follow("[href='#pick/2']")
    browser.press("/metal\ns")
    assert rows_of(browser.download("#save", tmp_path)) == [["나", "b", "yes"], ["z", "c", "yes"]]
    browser.wait_for("#command")
    command(*shlex.split(browser.texts("#command")[0])[1:])
    assert [row[2] for row in rows_of("matched.csv")] == [*"abc"]


@contextmanager
def served(*arguments):
    with subprocess.Popen([sys.executable, "-m", "textsim", *arguments, "--serve"], stderr=subprocess.PIPE) as server:
        try:
            yield server, server.stderr.readline().decode().split()[-1]
        finally:
            server.kill()


def test_a_live_round_with_a_reload_two_tabs_and_a_restart(browser):
    with served(*DEDUP) as (server, address):
        browser.open(address)
        browser.wait_for(".number")
        browser.press("j")
        first = browser.texts(FOCUSED)
        browser.press("d")
        assert browser.texts(FOCUSED) not in ([], first)
        browser.wait_for(".standing", ["holds"])
        assert browser.texts(REMOVED) == ["6"]

        with browser.second_tab():
            browser.open(address)
            browser.search("jam")
            browser.follow("[href='#group/10']")
            assert browser.texts(".group bdi") == ["jam", "19", "jam 3"]
            browser.click(".group tbody [value=keep]")
            browser.wait_for(".group .fate.bad", ["removed"])
        browser.wait_for(REMOVED, ["5"])
        browser.open(address)
        browser.click("#unanswered")
        browser.follow("[href='#answers']")
        assert browser.texts(".standing") == ["holds"] * 2

        server.kill()
        browser.wait_for("#message")
    assert not Path("clean.csv").exists()
    assert not list(Path().glob("*.part"))

    with served(*DEDUP) as (server, address):
        browser.open(address)
        assert browser.texts(APPLIED) == ["2"]
        browser.click("#write")
        browser.wait_for("#message", ["Wrote clean.csv. Applied 2 answers."])
        assert len(removed()) == 5

        browser.search("jam 3")
        browser.follow("[href='#pick/12']")
        browser.press("/aged too\n")
        assert browser.texts(":focus [value=same]") == ["These groups are one"]
        browser.press("s")
        browser.follow("[href='#rerun']")
        browser.wait_for("#thresholds .chosen")
        browser.click("#finish")
        browser.wait_for("#message.good")
        assert server.wait(60) == 0
    assert {"jam", "19", "jam 3", "aged", "aged too"} - removed() == {"aged", "19"}


def test_a_group_shows_its_merged_row_under_the_runs_own_rules(browser, tmp_path):
    Path("shops.csv").write_text("name,phone,town\nZinc Bar,,Leeds\nZINC BAR,555-0142,York\n")
    arguments = ["dedup", "shops.csv", "-q", "-cname", "--merge", "--prefer", "town=last", "-o", "merged.csv"]
    command(*arguments, "--report", "report.html")
    with served(*arguments) as (_, address):
        for page in (tmp_path / "report.html", address):
            browser.open(page)
            browser.follow("[href='#paired']")
            browser.follow("[href='#group/0']")
            browser.wait_for(".group tr:has(.merged) p", ["Zinc Bar", "555-0142", "York"])


def test_a_look_alike_of_the_default_dedup_can_be_overruled(browser, tmp_path):
    command("dedup", NAME, "-q", "-o", "clean.csv", "--report", "report.html")
    assert "50" not in removed()
    browser.open(tmp_path / "report.html")
    browser.follow("[href='#alike']")
    assert "a number changed: 50 mg, where the keeper has 5 mg" in browser.texts(".flag")
    browser.click("[data-left='1'] [value=same]")
    browser.download("#save", tmp_path)
    browser.wait_for("#command")
    assert not browser.texts("#threshold")
    command(*shlex.split(browser.texts("#command")[0])[1:])
    assert "50" in removed()
