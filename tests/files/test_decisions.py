import pytest

from textsim import InputError, read_decisions, write_decisions

IDS = ["007", "=a", 12, "가나"]
ANSWERS = [(0, 1, True), (2, 3, False)]


@pytest.mark.parametrize("extension", ["csv", "tsv", "jsonl", "xlsx"])
@pytest.mark.parametrize("answers", [ANSWERS, []])
def test_what_is_written_is_read(extension, answers, tmp_path):
    write_decisions(tmp_path / f"answers.{extension}", answers, IDS)
    assert list(read_decisions(tmp_path / f"answers.{extension}", IDS)) == answers


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("left,right,same\n007,=a,yes\n12,가나,no\n", "utf-8"),
        ("Left;Right;Same;note\r\n7;'=a;TRUE;sure\r\n12.0;가나;FALSE;\r\n7;12;;later\r\n;;;\r\n", "utf-8-sig"),
        ("same\tleft\tright\n1\t007\t=a\n0\t 12 \t가나\n", "utf-16"),
        ("My answers\n\nleft,right,same\n007,=a,예\n12,가나,아니오\n", "cp949"),
    ],
)
def test_as_a_spreadsheet_saves_it(text, encoding, tmp_path):
    (tmp_path / "answers.csv").write_bytes(text.encode(encoding))
    assert list(read_decisions(tmp_path / "answers.csv", IDS)) == ANSWERS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,same\na,b,yes\na,zz,no\n", 'line 3: the input has no row with the id "zz"'),
        ("left,right,same\na,b,perhaps\n", 'line 2: "perhaps" is no answer'),
        ("left,right,same\na,c,yes\n", 'the id "c" fits several rows'),
        ("left,right,answer\na,b,yes\n", 'no column "same"'),
    ],
)
def test_a_fault_is_named(text, message, tmp_path):
    (tmp_path / "answers.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_decisions(tmp_path / "answers.csv", ["a", "b", "c", "c"])
