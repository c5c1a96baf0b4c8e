"""Draws direction.png."""

from pathlib import Path

from matplotlib.figure import Figure

import textsim

SHORT, LONG, OTHER = (2, 1), (8, 4), (1, 3)

axes = Figure((6.4, 3.6), layout="constrained").subplots()
for name, point in {"short": SHORT, "long": LONG, "other topic": OTHER}.items():
    axes.annotate("", point, (0, 0), arrowprops={"arrowstyle": "->", "color": "#4c78a8", "linewidth": 2})
    axes.annotate(name, point, (6, -10 if point == SHORT else 4), textcoords="offset points", weight="bold")
for point, place in ((LONG, (5.2, 1.7)), (OTHER, (1.7, 2.1))):
    axes.plot(*zip(SHORT, point, strict=True), ":", color="#d1603d", linewidth=2, zorder=5)
    cosine, distance = textsim.similarity(SHORT, point), textsim.distance(SHORT, point, "euclidean")
    axes.text(*place, f"cosine {cosine:.2f}\ndistance {distance:.1f}", color="#d1603d")
axes.set(xlim=(0, 9), ylim=(0, 4.6), xlabel='count of "jam"', ylabel='count of "oil"', aspect="equal")
axes.spines[["top", "right"]].set_visible(False)
axes.figure.savefig(Path(__file__).with_suffix(".png"), dpi=100)
