"""How soon the live page responds, in Chromium: python -m benchmarks.review TABLE.csv"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import print_table

ANSWERS, QUERIES = 10, ("john", "smith london", "1850", "a", "no such row")
UNTIL_DRAWN = """async (action) => {
    const start = performance.now();
    eval(action);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
}"""
ANSWER = "document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'd', bubbles: true}))"
SEARCH = "const box = document.getElementById('search'); box.value = {!r}; box.dispatchEvent(new Event('input'))"
HAVE_HELD = "(n) => document.querySelector('#counts > :last-child dd').textContent === String(n)"


def rows(page: Page) -> Iterator[list[str]]:
    page.wait_for_selector("#list article")
    page.keyboard.press("j")
    next_pair, caught_up = [], []
    for number in range(1, ANSWERS + 1):
        start = perf_counter()
        next_pair.append(page.evaluate(UNTIL_DRAWN, ANSWER))
        page.wait_for_function(HAVE_HELD, arg=number)
        caught_up.append(1000 * (perf_counter() - start))
    searches = [page.evaluate(UNTIL_DRAWN, SEARCH.format(query)) for query in QUERIES]
    for name, times in {"The next pair": next_pair, "A search": searches, "The new result": caught_up}.items():
        yield [name, f"{median(times):,.0f} ms", f"{max(times):,.0f} ms"]


def main() -> None:
    command = [sys.executable, "-m", "textsim", "dedup", Path(sys.argv[1]).absolute(), "--quiet", "--serve"]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server,
        sync_playwright() as driver,
    ):
        try:
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
            page.goto(next(line for line in server.stderr if "http://" in line).split()[-1])
            print_table(["Until the page shows", "Median", "Slowest"], rows(page))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
