"""Each kind is recognised from two cells, and says how they differ."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textsim.values import Finding, Relation, read_column
from textsim.values.column import KINDS, ColumnValues

PAIRS = """
date | 22 May 1983 | 1983-05-22 | SAME
date | May 22nd, 1983 | 1983년 5월 22일 | SAME
date | 22. März 1983 | 19830322 | SAME
date | 05/03/2024 | 2024-03-05 00:00:00 | SAME
date | 2024-03-05T09:00+09:00 | Tue, 5 Mar 2024 00:00:00 GMT | SAME
date | 2024. 3. 5. 오후 3:20 | 2024-03-05 15:20 | SAME
date | 2021// | 2021/04/03/ | LESS_PRECISE
date | 1983-05-02 | 1983-02-05 | SWAPPED_DAY
date | 1983-05-22 | 1988-05-22 | TYPO
date | 2024-03-05 10:00 | 2024-03-05 10:07 | NEAR
date | 1983-05-22 | 1967-11-08 | DIFFERENT
number | 1,250.50 | $1250.5 | SAME
number | 3만 원 | 30,000원 | SAME
number | -84.50 | 84.50 | OPPOSITE_SIGN
number | $5 | €5 | OTHER_AMOUNT
number | 007 | 7 | LESS_PRECISE
number | 120.00 | 121.00 | NEAR
number | 120.00 | 820.00 | DIFFERENT
coordinate | -3.70256 | -3.6833 | NEAR
coordinate | 40°24'N 3°42'W | 40.4, -3.7 | SAME
coordinate | 40.4165 | 41.3851 | DIFFERENT
quantity | 500 g | 0.5kg | SAME
quantity | 5 kg | 0.5kg | DIFFERENT
quantity | 1 lb | 454 g | LESS_PRECISE
quantity | 3:41 | 3m 41sec | SAME
quantity | 3:41 | 221000 | SAME
range | 221-8 | pp. 221--228 | SAME
range | 55-63 | 55 | LESS_PRECISE
phone | 07700 900461 | +44 7700 900461 | SAME
phone | 010-1234-5678 | +82 10 1234 5678 | SAME
phone | (212) 555-0142 | 1-212-555-0142 | SAME
phone | 212-555-0142 | 555-0142 | LESS_PRECISE
phone | 212-555-0142 x12 | 212-555-0142 ext. 14 | OTHER_EXTENSION
phone | 212-555-0142 | 212-555-1042 | TYPO
phone | +1 212 555 0142 | +90 212 555 0142 | DIFFERENT
email | Ann Lee <Ann@Example.org> | ann@example.org | SAME
email | ann+shop@example.org | ann@example.org | LESS_PRECISE
email | kim1@example.org | kim2@example.org | DIFFERENT
link | https://www.example.org/a/?utm_source=x | example.org/a | SAME
link | https://example.org/item/1 | https://example.org/item/2 | DIFFERENT
identifier | doi:10.5555/AB.1 | https://doi.org/10.5555/ab.1 | SAME
identifier | 0-306-40615-2 | 978-0-306-40615-7 | SAME
identifier | 10.5555/bp.0412 | 10.5555/bp.0413 | DIFFERENT
code | FJ-2210-NM | fj2210nm | SAME
code | KTX2403 | KTX2405 | NEAR
code | 4436636 | 4463636 | TYPO
code | 2A | 2B | DIFFERENT
person | Bill Sayer | William Sayer | NICKNAME
person | Bill Sayer | Jill Sayer | OTHER_WORD
person | M. E. Quennell | Maria Elena Quennell | SHORTENED
person | Lindqvist AR | Anna Rosa Lindqvist | SHORTENED
person | Smith, Dr. John | John Smith | SAME
person | Mr John Smith | Mrs John Smith | OTHER_VARIANT
person | Walter Ashgrove Sr. | Walter Ashgrove, Jr. | OTHER_VARIANT
text | Hans Friedrich | Hans Joachim Friedrich | MORE_WORDS
person | Hans O. Friedrich | Hans Joachim Friedrich | OTHER_WORD
person | 박지민 | Park Ji-min | OTHER_SCRIPT
person | 정현우 | Hyun-woo Chung | OTHER_SCRIPT
person | 박지민 | Park Ji-won | DIFFERENT
text | Аркадий Волков | Arkadii Volkov | OTHER_SCRIPT
text | 习近平 | Xi Jinping | OTHER_SCRIPT
text | 遠方的燈 | 远方的灯 | SAME
text | Zoe Müller | ZoÃ« MÃ¼ller | SAME
organisation | (주)한빛전자 | 주식회사 한빛전자 | SAME
organisation | 주식회사 한빛물산 | ㈜한빛전자 | DIFFERENT
organisation | 株式会社ミドリ | ミドリ | SAME
organisation | OAO Severny | Open Joint Stock Company Severny | SAME
organisation | ООО "Байкал" | Baykal LLC | OTHER_SCRIPT
organisation | Siemens A.G. | Siemens Aktiengesellschaft | SAME
organisation | Nexa Ltd | Nexa GmbH | OTHER_FORM
organisation | IBM | International Business Machines Corp. | ACRONYM
address | 361 W. 46th St. | 361 West 46 Street | SAME
address | 12 Quay Street | 14 Quay Street | OTHER_NUMBER
address | 58 Lantern St, Apt 2A | 58 Lantern Street #2B | OTHER_NUMBER
address | 서울특별시 구로구 디지털로31길 5 | 서울 구로구 디지털로 31길 5 | SAME
address | Luisenstr. 48 | Luisenstraße 48 | SAME
text | Sedona (Ariz) | Sedona, Arizona | SHORTENED
text | Millhouse flour 0.5 kg | Millhouse flour 500g | SAME
text | HP 73-GB SAS disk | HP 300-GB SAS disk | OTHER_AMOUNT
text | Organic oats | Non-Organic oats | ADDED_VARIANT
text | Gold Bull 2X Shares | Gold Bear 2X Shares | OTHER_VARIANT
text | Iron Harbour II | Iron Harbour | ADDED_VARIANT
text | Iron Harbour II | Iron Harbour 2 | SAME
text | The Long Thaw | Long Thaw, The | SAME
text | Flights from Seoul to Paris | Flights from Paris to Seoul | OTHER_VARIANT
text | Springhead Motorshark | Springhed Motorshark | TYPO
text | C++ primer | C# primer | OTHER_WORD
"""


def finding(values, a, b):
    return Finding(values.compare(np.array([a]), np.array([b])).findings[0]).name


@pytest.mark.parametrize("line", PAIRS.strip().splitlines())
def test_two_cells(line):
    kind, a, b, expected = line.split(" | ")
    for cells in ([a, b], [b, a]):
        values = read_column(cells)
        assert (values.kind, finding(values, 0, 1)) == (kind, expected)


@pytest.mark.parametrize(("other", "spelling"), [("25/12/2024", "20240503"), ("12/25/2024", "20240305")])
def test_the_column_settles_the_order_of_day_and_month(other, spelling):
    assert read_column(["03/05/2024", other]).spellings[0] == spelling


@pytest.mark.parametrize(("other", "spelling"), [("7,5", "1.25"), ("7.5", "1250")])
def test_the_column_settles_the_decimal_mark(other, spelling):
    assert read_column(["1,250", other]).spellings[0] == spelling


def test_a_cell_that_is_not_of_its_columns_kind_is_compared_by_letters():
    values = read_column(["1983-05-22", "1990-01-02", "1971-07-30", "19831522", ""])
    assert [values.kind, finding(values, 0, 3), finding(values, 0, 4)] == ["date", "TYPO", "BLANK"]


def test_a_model_code_is_found_however_it_is_spaced():
    titles = ["Sony DSC-W150 camera, gold", "Cyber-shot DSC W150 at a low price", "Sony DSC-W170 camera", "A camera"]
    shared = read_column(titles).compare(np.array([0, 0, 0]), np.array([1, 2, 3])).shared_code
    assert shared.tolist() == [1, -1, 0]


CELLS = st.sampled_from([cell for line in PAIRS.strip().splitlines() for cell in line.split(" | ")[1:3]])


@given(
    st.lists(CELLS | st.text(max_size=12) | st.text("0123456789.,-/:+ e", max_size=12), min_size=1, max_size=6),
    st.sampled_from(KINDS),
)
def test_any_cells_compare_in_bulk_as_they_do_pair_by_pair(cells, kind):
    values = ColumnValues(cells, kind)
    a, b = np.divmod(np.arange(len(cells) ** 2), len(cells))
    together = values.compare(a, b)
    assert [Finding(each).name for each in together.findings] == [
        finding(values, *pair) for pair in zip(a, b, strict=True)
    ]
    assert set(together.relations[a == b]) <= {Relation.SAME, Relation.BLANK}
    assert ((together.closeness >= 0) & (together.closeness <= 1)).all()
