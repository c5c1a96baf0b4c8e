"""What every result shares: it goes into a data frame, and shows as a short table in a notebook."""

import importlib
from collections.abc import Mapping, Sequence
from html import escape
from types import ModuleType
from typing import Any, TypeAlias

from numpy.typing import NDArray

from textsim.errors import MissingExtraError
from textsim.text.display import printable

ROWS_SHOWN = 10
CHARACTERS_SHOWN = 80

Values: TypeAlias = Mapping[str, Sequence[Any] | NDArray[Any]]


class Tabular:
    """A result that says what its columns are."""

    def to_pandas(self) -> Any:
        """The result as a pandas data frame. If the input had index labels, they stand beside the positions.

        >>> import textsim
        >>> textsim.pairs(["plum jam", "Plum jam!"]).to_pandas().to_dict("records")
        [{'left': 0, 'right': 1, 'score': 1.0}]
        """
        return _frame_library("pandas").DataFrame(self._columns(slice(None)))

    def to_polars(self) -> Any:
        """The same as a Polars data frame.

        >>> import textsim
        >>> textsim.pairs(["plum jam", "Plum jam!"]).to_polars().rows()
        [(0, 1, 1.0)]
        """
        # Ids and terms may be partly text and partly numbers, which Polars accepts only if it is not strict.
        return _frame_library("polars").DataFrame(self._columns(slice(None)), strict=False)

    def _columns(self, rows: slice) -> Values:
        raise NotImplementedError

    def _preview(self, rows: slice) -> Values:
        """What a notebook shows of some rows."""
        return self._columns(rows)

    def _caption(self) -> str:
        return repr(self).strip("<>")

    def _repr_html_(self) -> str:
        columns = self._preview(slice(ROWS_SHOWN + 1))
        rows = list(zip(*columns.values(), strict=True))
        lines = [_row("th", list(columns)), *(_row("td", row) for row in rows[:ROWS_SHOWN])]
        if len(rows) > ROWS_SHOWN:
            lines.append(_row("td", ["…"] * len(columns)))
        return f"<p><b>{escape(self._caption())}</b></p><table>{''.join(lines)}</table>"


def _row(tag: str, cells: Sequence[object]) -> str:
    return "<tr>" + "".join(f"<{tag} style='text-align:left'>{_shown(cell)}</{tag}>" for cell in cells) + "</tr>"


def _shown(cell: object) -> str:
    text = f"{cell:.4f}" if isinstance(cell, float) else " ".join(str(cell).split())
    if len(text) > CHARACTERS_SHOWN:
        text = text[: CHARACTERS_SHOWN - 1] + "…"
    return escape(printable(text))


def _frame_library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise MissingExtraError(f"to_{name}() needs {name}. Run: pip install {name}") from error
