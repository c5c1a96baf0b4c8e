import shutil

import pytest

import textsim

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")

MARKUP = "</script><script>document.title = 'ran'</script> <img src='picture.png'> {{ 7 * 7 }}"
DOCS = [
    *(f"Take {dose} mg of the syrup after each meal with a glass of water" for dose in (5, 50)),
    *("지하 주차장 바닥 공사를 합니다", "지하주차장 바닥공사를 합니다"),
    *(MARKUP, MARKUP + "!", "x" * 600, "x" * 600, ""),
]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    textsim.dedup(DOCS).report(path, ids=[f"<b>{n}</b>" for n in range(len(DOCS))], title="</title><i>Notices")
    with playwright.sync_playwright() as driver:
        page, events = driver.chromium.launch(executable_path=CHROMIUM).new_page(offline=True), []
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
        for kind in ("pageerror", "console"):
            page.on(kind, lambda event: events.append(event))
        page.goto(path.as_uri())
        yield page, events


def removed_ids(page):
    return sorted(page.locator("#groups .pair:visible h3:has(.removed) bdi").all_text_contents())


def test_markup_is_text_and_nothing_is_fetched(opened):
    page, events = opened
    assert page.title() == "</title><i>Notices · textsim dedup"
    assert MARKUP in page.locator(".text").all_text_contents()
    assert (page.locator("script").count(), page.locator("img, bdi b").count()) == (1, 0)
    assert events == []


@pytest.mark.parametrize(
    ("query", "rows"),
    [("SYRUP 50", [1]), ("주차장바닥 공사", [3]), ("<b>4<", [5]), ("removed", []), ("", [1, 3, 5, 7])],
)
def test_search(opened, query, rows):
    opened[0].fill("#search", query)
    assert removed_ids(opened[0]) == [f"<b>{row}</b>" for row in rows]


def test_only_changed_numbers(opened):
    page = opened[0]
    page.fill("#search", "")
    page.check("#numbers")
    assert page.locator("#groups .pair:visible .number").all_text_contents() == ["50", "5"]
    assert removed_ids(page) == ["<b>1</b>"]
    page.uncheck("#numbers")


def test_a_phone_needs_no_sideways_scrolling(opened):
    opened[0].set_viewport_size({"width": 360, "height": 5000})
    assert opened[0].evaluate("document.documentElement.scrollWidth") == 360
