"""The benchmark command: prints Markdown tables, and draws one plot."""

import argparse
import os
import platform
from collections.abc import Iterator
from pathlib import Path

from benchmarks import commands, costs, growth, rules, searches, stored_index, vectors
from benchmarks.corpora import Corpus, debian_corpora
from benchmarks.measuring import THREADS, Row, print_table

PARTS = (
    "search", "vectorize", "tokenizers", "minhash", "edits", "matrix", "dense", "growth", "costs", "rules",
    "command", "index",
    "accuracy",
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure textsim beside other tools.")
    parser.add_argument("files", nargs="*", type=Path, help="JSON Lines corpora to use in place of the Debian ones")
    parser.add_argument("--data", type=Path, help="the folder of public data that docs/performance.md describes")
    parser.add_argument("--debian", type=Path, default=Path(__file__).with_name("data"), help="where to build those")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--plot", type=Path, help="draw the ratios to other tools as a PNG file")
    options = parser.parse_args()
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[variable] = str(THREADS)  # read by each contender's own process
    print(f"{platform.machine()}, {os.cpu_count()} cores, {THREADS} threads, Python {platform.python_version()}")

    ratios = {}

    def cells() -> Iterator[list[str]]:
        for part, row in _rows(options):
            if part not in ("tokenizers", "growth", "costs", "rules", "command"):
                ratios[f"{row.work} / {row.peer}".replace("`", "")] = row.ratio
            yield row.cells()

    if set(options.only) != {"accuracy"}:
        print_table(["Work", "textsim", "Beside", "Its time", "Ratio", "Its answers"], cells())
    if options.plot:
        _plot(ratios, options.plot)
    if options.data and "accuracy" in options.only:
        from benchmarks import accuracy

        accuracy.report(options.data)


def _rows(options: argparse.Namespace) -> Iterator[tuple[str, Row]]:
    if options.files:
        corpora = [Corpus(path.name.partition(".")[0], path) for path in options.files]
        main = largest = corpora[0]
    else:
        corpora = debian_corpora(options.debian)
        main = largest = corpora[1]
    vectorized, of_names = [(corpus, {}) for corpus in corpora], []
    if options.data:
        largest = Corpus("reviews-ko", options.data / "corpora" / "reviews-ko.jsonl.gz")
        names = Corpus("company-names", options.data / "corpora" / "company-names.jsonl.gz", tokenizer="chars")
        corpora += [largest._replace(name="60,000 reviews-ko", limit=60_000), names]
        of_names.append(names._replace(name="20,000 company-names", limit=20_000))
        vectorized.append((largest, vectors.KOREAN_SETTINGS))
    parts = {
        "search": (row for corpus in corpora for row in searches.sparse_rows(corpus)),
        "vectorize": (row for task in vectorized for row in vectors.vectorizer_rows(*task)),
        "tokenizers": (row for corpus, _ in vectorized for row in vectors.tokenizer_rows(corpus)),
        "minhash": searches.minhash_rows(main),
        "edits": map(searches.edit_distance_row, of_names),
        "matrix": vectors.matrix_rows(main),
        "dense": searches.dense_rows(),
        "growth": growth.growth_rows(largest),
        "costs": costs.cost_rows(),
        "rules": rules.rule_rows(main, names if options.data else None),
        "command": commands.command_rows(main, largest),
        "index": stored_index.index_rows(largest),
    }
    return ((part, row) for part, rows in parts.items() if part in options.only for row in rows)


def _plot(ratios: dict[str, float], path: Path) -> None:
    from matplotlib.figure import Figure

    labels = sorted(ratios, key=ratios.__getitem__)
    values = [ratios[label] for label in labels]
    axes = Figure((10, 1 + 0.25 * len(labels)), layout="constrained").subplots()
    colors = ["#4c78a8" if value >= 1 else "#d1603d" for value in values]
    bars = axes.barh(labels, [value - 1 for value in values], left=1, color=colors)
    axes.bar_label(bars, [f"{value:.3g}" for value in values], padding=3, fontsize=8)
    axes.set(xscale="log", xlabel="Times faster than the other tool", xlim=(0.5, 2 * max(values)), ymargin=0.01)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(axis="y", labelsize=8, length=0)
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.figure.savefig(path, dpi=100)


if __name__ == "__main__":
    main()
