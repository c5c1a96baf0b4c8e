"""The manual's Python blocks and the example scripts run, and print what they say."""

import doctest
import re
import runpy
import shutil
from pathlib import Path

import pytest

from textsim.scorers.table import SCORERS
from textsim.vectors import meanings

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = {
    "compare_tags": "tiny-plots      chart-kit       1.00",
    "daily_feed": "n09 repeats n02",
    "dedup_folder": "is a copy of",
    "embeddings": "When are the taps dry?\n  Water",
    "every_metric": "mahalanobis",
    "hugging_face_dataset": "Kept 2 of 3",
    "monthly_customers": "20 entries are 14 customers",
    "train_test_split": "and 0 copies across",
    "with_nltk": "0.67",
    "korean": "무선청소기추천: 0.92",
    "leak_check": "of its words from flatbread.txt",
    "self_organising_map": "cell ",
    "sklearn_pipeline": "VC-500: probably costs over 40",
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch, request):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)
    request.addfinalizer(lambda known=set(SCORERS): [SCORERS.pop(name) for name in set(SCORERS) - known])
    text, names = page.read_text("utf-8"), {}
    for block in re.findall(r"```python\n(.*?)```", text, re.S):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs
        else:
            exec(block, names)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_where_they_say(page):
    for name, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], name


class TopicEncoder:
    """Stands in for a model, which would need the network. It knows that taps and water are one topic."""

    def __init__(self, name):
        self.topics = ["taps|water", "programming|coding|python", "transport|bus"]

    def encode(self, texts):
        return [[0.1, *(len(re.findall(topic, text.lower())) for topic in self.topics)] for text in texts]


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setattr(meanings, "load_model", TopicEncoder)


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda script: script.stem)
def test_example(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    try:
        runpy.run_path(str(script))
    except SystemExit as stop:
        assert not stop.code  # noqa: PT017
    assert EXAMPLES[script.stem] in capsys.readouterr().out
