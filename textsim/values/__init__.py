"""Compares cells as what they are: dates, numbers, telephone numbers, names, firms, addresses and titles."""

from textsim.values.column import ColumnValues, read_column
from textsim.values.equality import same_value, value_key
from textsim.values.findings import Comparison, Finding, Relation

__all__ = ["ColumnValues", "Comparison", "Finding", "Relation", "read_column", "same_value", "value_key"]
