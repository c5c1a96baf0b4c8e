import io
from xml.etree import ElementTree

import numpy as np
import pytest

from textsim import TextsimError
from textsim.report import plots

image = pytest.importorskip("matplotlib.image")


def drawn(matrix, labels, format):
    plots.heat_map(matrix, labels, file := io.BytesIO(), title="$title$", format=format)
    return io.BytesIO(file.getvalue())


def texts(matrix, labels):
    return [element.text for element in ElementTree.parse(drawn(matrix, labels, "svg")).findall(".//{*}text")]


def test_labels_stay_text():
    labels = [r"$\nonsense$", "<b>회의록", "a\0b"]
    assert {r"$\nonsense$", "<b>회의록", r"a\x00b", "$title$", "1.00"} <= set(texts(np.eye(3), labels))


def test_many_rows_get_few_labels():
    assert 30 < sum(text.startswith("doc") for text in texts(np.eye(2000), [f"doc{n}" for n in range(2000)])) <= 120


@pytest.mark.parametrize("distances", [False, True])
def test_a_lone_pair_outlasts_shrinking(distances):
    def darkness(*cells):
        scores = np.zeros((2000, 2000))
        for cell in [(0, 0), *cells]:
            scores[cell] = 1
        matrix = (1 - scores) * (1 - np.eye(2000)) if distances else scores
        return 1 - image.imread(drawn(matrix, range(2000), "png"))[..., :3].mean(axis=2)

    assert (darkness((1000, 1500)) - darkness()).max() > 0.6


@pytest.mark.parametrize("value", [0, 1, np.nan])
def test_a_flat_matrix_is_drawn(value):
    assert image.imread(drawn(np.full((2, 2), value), "ab", "png")).shape[0] > 500


def test_a_missing_font_gives_one_warning(monkeypatch):
    monkeypatch.setattr(plots, "_CJK_FONTS", ())
    with pytest.warns(UserWarning, match="Noto Sans CJK") as caught:
        drawn(np.eye(2), ["회의록", "초안"], "png")
    assert len(caught) == 1


@pytest.mark.parametrize(("matrix", "labels"), [(np.eye(2), "a"), (np.eye(0), "")])
def test_bad_input(matrix, labels):
    with pytest.raises(TextsimError):
        drawn(matrix, labels, "png")
