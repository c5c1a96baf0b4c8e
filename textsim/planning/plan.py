"""What a call compares, and by which rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from textsim.settings import Linkage

Kind: TypeAlias = Literal["texts", "documents", "records", "tags", "tokens", "vectors"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What a call did with its input, with every default filled in. Each result has one, as ``result.plan``.

    Attributes:
        kind: What the input was taken for. A table is "documents" if it holds texts, and else "records".
        metric: The name of the metric.
        threshold: The lowest score that counts; None if there is no such limit.
        columns: The compared columns of a table; none for any other input.
        other_columns: Those of a second table.
        left_out: Each column that is not compared, with the reason.
        aligned: For each of several sources, the column that each of its other headers was taken for.
        text_columns: Those of ``columns`` that hold running text.
        verify: Whether a text is removed only if its differences from the keeper are noise.
        search: "exact" finds every pair that meets the threshold; "sketches", a few candidates for each text.
            Under the judge, a pair that was no candidate scores 0.
        linkage: How a dedup turns pairs into groups; None in other calls.
        same: The columns that must be equal.
        same_numbers: Whether the numbers must be equal.

    >>> import textsim
    >>> pages = [{"url": "https://example.org/jam", "text": "Boil the plums with sugar until the jam sets."}]
    >>> plan = textsim.dedup(pages).plan
    >>> plan.kind, plan.columns, plan.left_out, plan.verify
    ('documents', ('text',), {'url': 'a link'}, True)
    """

    kind: Kind
    metric: str
    threshold: float | None
    columns: tuple[str, ...] = ()
    other_columns: tuple[str, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict, hash=False)
    aligned: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)
    text_columns: tuple[str, ...] = ()
    verify: bool = False
    search: Literal["exact", "sketches"] = "exact"
    linkage: Linkage | None = None
    same: tuple[str, ...] = ()
    same_numbers: bool = False

    def __str__(self) -> str:
        """The plan in a sentence or two, as summaries and reports give it."""
        sentences = [f"Compared {self._compared} as {self.kind}, {self._rule}."]
        if self.left_out:
            sentences.append(f"Left out {_some([f'{name} ({why})' for name, why in self.left_out.items()])}.")
        for source, names in self.aligned.items():
            sentences.append(f"In {source}, took {_some([f'{own} for {new}' for own, new in names.items()])}.")
        return " ".join(sentences)

    @property
    def _compared(self) -> str:
        if self.other_columns and self.other_columns != self.columns:
            return f"{_some(self.columns) or 'the rows'} with {_some(self.other_columns)}"
        return _some(self.columns) or "the rows"

    @property
    def _rule(self) -> str:
        if self.search == "sketches" and self.threshold is None:
            return "and read the differences of those that look alike"
        parts = [f"by {self.metric}" if self.threshold is None else f"at {self.metric} {self.threshold:g} or more"]
        if self.linkage not in (None, "keeper"):
            parts.append(f"by {self.linkage} linkage")
        if self.verify and self.kind != "records":
            parts.append("and read the differences")
        return ", ".join(parts)


def _some(names: tuple[str, ...] | list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
