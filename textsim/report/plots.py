"""A matrix of scores as a heat map."""

import warnings
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np

from textsim.errors import InputError, import_extra
from textsim.text.display import printable

MAX_LABELS = 60
MAX_NUMBERED = 16
MAX_CELLS = 700
"""A side with more cells than this has fewer pixels than cells."""
LABEL_LENGTH = 32
_CJK_FONTS = (
    *("Noto Sans CJK KR", "Noto Sans CJK JP", "Noto Sans KR", "Source Han Sans", "NanumGothic", "WenQuanYi Zen Hei"),
    *("Apple SD Gothic Neo", "AppleGothic", "Hiragino Sans", "PingFang SC", "Arial Unicode MS"),
    *("Malgun Gothic", "Yu Gothic", "Microsoft YaHei"),
)


def heat_map(matrix: Any, labels: Sequence[object], file: BinaryIO, *, title: str, format: str) -> None:
    """Draw a square matrix of similarities, or of distances, into a file as ``png``, ``svg`` or ``pdf``.

    >>> import io
    >>> heat_map([[1, 0.2], [0.2, 1]], ["jam", "oil"], file := io.BytesIO(), title="cosine", format="png")
    >>> file.getvalue()[1:4]
    b'PNG'
    """
    matplotlib = import_extra("matplotlib", "plot")
    from matplotlib.font_manager import fontManager

    scores = np.asarray(matrix, np.float64)
    if scores.shape != (len(labels), len(labels)):
        raise InputError(f"A heat map needs a square matrix and a label a row, not {scores.shape} and {len(labels)}.")
    if not len(labels):
        raise InputError("There are no documents to draw. Give an input that has some.")
    installed = {font.name for font in fontManager.ttflist}
    style = {
        "font.family": ["DejaVu Sans", *(name for name in _CJK_FONTS if name in installed)],
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
    }
    with matplotlib.rc_context(style), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        _draw(scores, labels, printable(title)).savefig(file, format=format, dpi=150, bbox_inches="tight")
    # matplotlib warns once for each character that it lacks.
    if format != "svg" and any("missing from" in str(warning.message) for warning in caught):
        advice = "No installed font has all the labels' characters. Install Noto Sans CJK, or draw an .svg."
        warnings.warn(advice, stacklevel=2)


def _draw(scores: Any, labels: Sequence[object], title: str) -> Any:
    from matplotlib.figure import Figure

    size = len(labels)
    side = float(np.clip(3 + 0.3 * size, 4, 11))
    figure = Figure((side + 1, side))
    axes = figure.subplots()
    known = np.isfinite(scores)
    low, high = scores.min(where=known, initial=0), scores.max(where=known, initial=0) or 1
    distances = not (scores.diagonal() > 0).any() and (scores > 0).any()
    cells, block = _pooled(scores, np.fmin if distances else np.fmax)
    edge = len(cells) * block - 0.5
    colours = "Blues_r" if distances else "Blues"  # dark is alike, either way
    image = axes.imshow(cells, colours, vmin=low, vmax=high, interpolation="nearest", extent=(-0.5, edge, edge, -0.5))
    figure.colorbar(image, shrink=0.8).outline.set_visible(False)
    axes.set_title(title if block == 1 else f"{title} (each cell: the closest of {block} × {block} pairs)", pad=10)

    ticks = range(0, size, -(-size // MAX_LABELS))
    names = [_label(labels[at]) for at in ticks]
    font_size = 10 if size <= MAX_NUMBERED else 8
    axes.set_yticks(ticks, names, fontsize=font_size)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(ticks, names, fontsize=font_size, **(slant if size <= MAX_LABELS // 2 else {"rotation": 90}))
    axes.tick_params(length=0)
    axes.spines[:].set_color("#cccccc")
    for (row, column), score in np.ndenumerate(scores) if size <= MAX_NUMBERED else ():
        colour = "white" if ((score - low) / (high - low) > 0.55) != distances else "black"
        text = f"{score:.2f}" if abs(score) < 10 else f"{score:.3g}"
        axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=10 if size <= 6 else 7)
    return figure


def _pooled(scores: Any, closest: np.ufunc) -> tuple[Any, int]:
    """The closest score of each block of cells: an average would hide a lone pair of copies."""
    block = -(-len(scores) // MAX_CELLS)
    starts = np.arange(0, len(scores), block)
    return closest.reduceat(closest.reduceat(scores, starts, axis=1), starts, axis=0), block


def _label(label: object) -> str:
    """Paths differ at their ends, so a long label loses its middle."""
    text = printable(str(label))
    return text if len(text) <= LABEL_LENGTH else f"{text[: LABEL_LENGTH // 3]}…{text[-2 * LABEL_LENGTH // 3 + 2 :]}"
