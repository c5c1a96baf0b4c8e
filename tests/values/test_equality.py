"""Cells that are surely one value have one key, and codes that only look like values do not."""

from datetime import UTC, date, datetime
from decimal import Decimal

import numpy as np
import pytest

from textsim.values import same_value


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("1.50", 1.5),
        (Decimal("1.50"), "1,5"),
        (Decimal("1E+2"), 100),
        ("10,000", 10000.0),
        (1e-05, "0.00001"),
        (np.float32(1.1), "1.1"),
        (float(np.float32(1.1)), "1.10"),
        ("3만 원", "₩30,000"),
        (datetime(2024, 3, 5), "2024-03-05"),
        (date(2024, 3, 5), "2024년 3월 5일"),
        (np.datetime64("2024-03-05", "ns"), "5 March 2024"),
        ("25/12/2024", "2024.12.25"),
        ("03/05/2024", "3/5/2024"),
        (datetime(2024, 3, 4, 23, 30, tzinfo=UTC), "2024-03-05T08:30:00+09:00"),
        ("500g", "0.5 kg"),
        ("010-1234-5678", "01012345678"),
        ("+44 (0)7700 900461", "+447700900461"),
        ("https://doi.org/10.5555/AB", "10.5555/ab"),
    ],
)
def test_one_value(a, b):
    assert same_value(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("007", "7"),
        ("01.5", "1.5"),
        ("1e3", "1000"),
        ("12345678901234567890.0", "12345678901234567891.0"),
        ("1048576.125", "1048576.1"),
        ("1.10.24", "1.10.2024"),
        ("1-2-03", "01-02-03"),
        ("20240305", "2024-03-05"),
        ("03/05/2024", "2024-03-05"),
        ("03/05/2024", "05/03/2024"),
        ("2024-03-05 09:00", "2024-03-05 09:00Z"),
        ("2024-03-05 09:00:00.000000001", "2024-03-05 09:00:00.000000002"),
        ("2024-03", "2024-03-01"),
        ("MAR12024", "2024-03-01"),
        ("3M", "3000mm"),
        ("8 Gb", "8000 MB"),
        ("$5", "€5"),
        ("(5)", "-5"),
        ("1 2", "12"),
        ("3:41", "221 sec"),
    ],
)
def test_two_values(a, b):
    assert not same_value(a, b)
