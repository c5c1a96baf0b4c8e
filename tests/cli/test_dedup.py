import csv
import gzip
import json
from pathlib import Path

import pytest

COPIES = {"n05": "n01", "n09": "n02", "n11": "n03", "n19": "n08"}


def kept_notices():
    lines = Path("notices.jsonl").read_bytes().splitlines(keepends=True)
    return b"".join(line for line in lines if json.loads(line)["id"] not in COPIES)


def test_json_has_the_counts_and_removals(textsim):
    result = textsim("dedup notices.jsonl --json").json
    assert [result[name] for name in ("documents", "kept", "removed", "empty")] == [24, 20, 4, 2]
    assert {removal["id"]: removal["duplicate_of"] for removal in result["removals"]} == COPIES


def test_a_pipe_gets_the_kept_lines_and_quiet_says_nothing(textsim):
    run = textsim("dedup - --quiet", stdin=gzip.compress(Path("notices.jsonl").read_bytes()))
    assert (run.data, run.err) == (kept_notices(), "")


def test_a_terminal_gets_sample_groups_in_place_of_data(textsim):
    run = textsim("dedup notices.jsonl", terminal=True)
    assert run.data == b""
    assert "24 documents: 20 kept (2 empty), 4 removed (16.7%)" in run.err
    assert "2 rows looked like another and stayed, for a difference in a word (2)" in run.err
    assert all(name in run.err for pair in COPIES.items() for name in pair)


def test_every_output_at_once(textsim):
    run = textsim("dedup notices.jsonl -o kept.jsonl.gz --removed gone.csv --report page.html")
    assert run.data == b""
    assert gzip.decompress(Path("kept.jsonl.gz").read_bytes()) == kept_notices()
    with Path("gone.csv").open(encoding="utf-8-sig", newline="") as file:
        removals = list(csv.DictReader(file))
    assert {row["id"]: row["duplicate_of"] for row in removals} == COPIES
    assert (removals[0]["score"], removals[0]["kept_text"][:5], removals[0]["text"][:5]) == ("1.0", "Water", "WATER")
    assert "n16" in Path("page.html").read_text(encoding="utf-8")


def test_cells_and_encoding_come_out_as_they_went_in(textsim):
    kept = 'zip;메뉴;price;day\r\n01234;똠양꿍 세트;1.10;2024-1-5\r\nNA;"김치 찌개";NA;\r\n'
    Path("menu.csv").write_bytes(f"{kept}7;똠양꿍 세트!;2;\r\n".encode("cp949"))
    assert "Compared 메뉴 as texts" in textsim("dedup menu.csv -c 메뉴 -o clean.csv").err
    assert Path("clean.csv").read_bytes() == kept.encode("cp949")


def test_another_extension_converts_and_a_pipe_gets_csv_for_binary_formats(textsim):
    textsim("dedup products.csv -o products.xlsx")
    assert textsim("dedup products.xlsx").rows[0] == {
        "id": "00101",
        "name": "Stainless steel kettle 1.7 L",
        "price": "24.90",
    }


def test_a_folder_is_copied_and_unreadable_files_are_named_even_when_quiet(textsim):
    Path("articles/broken.pdf").write_bytes(b"not a PDF")
    Path("articles/drafts/new.txt").write_bytes(b"Nothing like the others")
    run = textsim("dedup articles -o clean --quiet --json")
    assert "broken.pdf" in run.err
    assert "1 unreadable file" in run.err
    assert run.json["unreadable"] == [str(Path("articles/broken.pdf"))]
    copied = sorted(path.relative_to("clean").as_posix() for path in Path("clean").rglob("*.*"))
    assert copied == [
        *("drafts/kimchi-memo.txt", "drafts/new.txt", "drafts/puncture-old.txt"),
        *("flatbread.txt", "kimchi.md", "puncture.md", "sourdough.html"),
    ]
    assert all(Path("clean", name).read_bytes() == Path("articles", name).read_bytes() for name in copied)
    assert "already exists" in textsim("dedup articles -o clean", code=2).err


@pytest.mark.parametrize(("rule", "kept"), [("first", 0), ("longest", 1), ("LAST", 2)])
def test_keep(textsim, rule, kept):
    lines = ["plum jam\n", "plum jam!!!\n", "Plum jam\n"]
    assert textsim(f"dedup - --keep {rule}", stdin="".join(lines).encode()).out == lines[kept]


def test_a_long_column_cannot_hide_a_different_short_one(textsim):
    story = "made from ripe fruit and cane sugar in small copper pans every autumn by the river"
    Path("a.csv").write_text(f"name,story,note\nplum,{story},\npear,{story},\nPlum,{story},\n")
    removals = textsim("dedup a.csv -c name -c STORY -c note -m cosine --json").json["removals"]
    assert removals == [{"id": 4, "duplicate_of": 2, "score": 1.0}]


@pytest.mark.parametrize(("share", "code"), [("1%", 1), ("0", 1), ("24.9%", 1), ("25%", 0), ("0.25", 0)])
def test_a_leak_check_fails_above_its_share(textsim, share, code):
    Path("test.csv").write_text("question\nthe main pump is replaced\nfig\ndate\nsloe\n")
    run = textsim(
        f"dedup test.csv --against notices.jsonl -m containment --tokenizer shingles --fail-above {share} --json",
        code=code,
    )
    assert run.json["removals"] == [{"id": 2, "duplicate_of": "n01", "score": 1.0}]


def test_against_an_input_with_other_columns(textsim):
    Path("seen.txt").write_text("wool picnic blanket\n")
    Path("seen.csv").write_text("sku,label\n1,wool picnic blanket\n")
    for against in ("seen.txt", "seen.csv --other-column label"):
        assert textsim(f"dedup products.csv -c name --json --against {against}").json["removed"] == 1
    assert "as many columns" in textsim("dedup products.csv -c name -c price -m cosine --against seen.txt", code=2).err


def test_tags_default_to_jaccard_and_take_aliases(textsim):
    assert textsim("dedup tags.jsonl --json").json["removed"] == 0
    result = textsim("dedup tags.jsonl --aliases aliases.csv --json").json
    assert result["metric"] == "jaccard"
    assert [removal["id"] for removal in result["removals"]] == ["mail-filter", "tiny-plots", "ko-tagger"]


def test_vectors_in_a_field(textsim):
    Path("a.jsonl").write_text('{"v": [1, 0]}\n{"v": [0, 1]}\n{"v": [2, 0.01]}\n{"v": null}\n')
    result = textsim("dedup a.jsonl --json").json
    assert (result["removed"], result["empty"]) == (1, 1)
