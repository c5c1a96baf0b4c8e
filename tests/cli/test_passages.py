import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from textsim.files.source import content as raw

FOOTER = "sent from the north pier"
TEXTS = [f"Ferry at noon. {FOOTER}", "Nothing shared here", f"버스는 한 시: {FOOTER.upper()}!"]
STRIPPED = [*TEXTS[:2], "버스는 한 시: !"]


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")


@pytest.fixture(autouse=True)
def _notes(folder):
    write_lines("notes.jsonl", [{"id": f"n{number}", "text": text} for number, text in enumerate(TEXTS)])


def test_the_table_names_both_spans(textsim):
    row = {"id": "n2", "start": 9, "end": 33, "source": "n0", "source_start": 15, "source_end": 39}
    row |= {"coverage": 0.666667, "text": FOOTER.upper()}
    assert textsim("passages notes.jsonl --min-words 5").rows == [{name: str(cell) for name, cell in row.items()}]
    facts = textsim("passages notes.jsonl --min-words 5 --json").json
    assert (facts["documents"], facts["covered"], facts["rows"]) == (3, 1, [row])
    assert "66.7%" in textsim("passages notes.jsonl --min-words 5", terminal=True).err
    assert textsim("passages notes.jsonl").rows == []


@pytest.mark.parametrize(("share", "code"), [("66%", 1), ("67%", 0)])
def test_a_leak_check_streams_its_sources(textsim, monkeypatch, share, code):
    monkeypatch.setattr(raw, "CHUNK_BYTES", 200)
    monkeypatch.setattr("textsim.files.source.limits.MAX_BYTES", 1000)  # what one file may hold in memory
    bodies = [f"filler {number}" for number in range(100)] + [f"It was {FOOTER}."]
    write_lines("train.jsonl", [{"id": f"t{number}", "body": body} for number, body in enumerate(bodies)])
    line = f"passages notes.jsonl --against train.jsonl --min-words 5 -o leaks.csv --fail-above {share}"
    assert textsim(line, code=code).err.count('is in the column "body"') == 1
    assert pd.read_csv("leaks.csv")[["id", "source", "source_start"]].values.tolist() == [
        ["n0", "t100", 7],
        ["n2", "t100", 7],
    ]


def test_sources_in_several_files_or_a_folder(textsim):
    Path("a.txt").write_text("one\n")
    Path("b.txt").write_text("two\nso nothing shared here, then\n")
    assert [row["source"] for row in textsim("passages notes.jsonl --against ?.txt").rows] == ["b.txt:2"]
    Path("articles/drafts/z.txt").write_text("Nothing\nshared here")
    Path("articles/broken.pdf").write_text("no PDF")
    run = textsim("passages notes.jsonl --against articles")
    assert [row["source"] for row in run.rows] == ["drafts/z.txt"]
    assert run.err.count("Unreadable") == 1


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        (
            "in.jsonl",
            '{{"n":1.10,  "text" : "{}" }}\r\n\r\n{{"text":"{}"}}\r\n{{ "n":1e400,"text" : "{}", "z":[]}}',
            "utf-8",
        ),
        ("in.json", '[\n "{}",\n "{}",\n "{}"\n]\n', "utf-8"),
        ("in.csv", 'n;text\r\n01;"{}"\r\n02;{}\r\n03;{}\r\n', "cp949"),
        ("in.txt", "{}\n{}\n{}", "utf-16"),
    ],
)
def test_strip_changes_no_other_byte(textsim, name, content, encoding):
    Path(name).write_bytes(content.format(*TEXTS).encode(encoding))
    textsim(f"passages {name} --encoding {encoding} --min-words 5 --strip out{Path(name).suffix}")
    assert Path(f"out{Path(name).suffix}").read_bytes() == content.format(*STRIPPED).encode(encoding)


@pytest.mark.parametrize("options", ["--strip out.txt", "--strip -o out.txt", "-o out.txt --strip", "--strip"])
def test_strip_goes_to_its_file_or_to_the_output(textsim, options):
    piped = textsim(f"passages notes.jsonl --min-words 5 {options}").out.splitlines()
    written = Path("out.txt").read_text("utf-8").splitlines() if "out" in options else None
    assert (written or [json.loads(line)["text"] for line in piped]) == STRIPPED


def test_strip_options(textsim):
    def texts(options):
        lines = textsim(f"passages notes.jsonl --min-words 5 --strip {options}").out.splitlines()
        return [json.loads(line)["text"] for line in lines]

    Path("train.txt").write_text(FOOTER)
    assert texts("--no-keep-first") == texts("--against train.txt") == ["Ferry at noon. ", *STRIPPED[1:]]
    assert texts("--min-docs 3") == TEXTS
    assert "--strip" in textsim("passages notes.jsonl --min-docs 3", code=2).err
    assert "is an input" in textsim("passages notes.jsonl --strip notes.jsonl", code=2).err


def test_strip_reaches_into_chats_and_across_columns(textsim):
    def chat(title, *contents):
        return {"title": title, "messages": [{"role": "user", "content": content} for content in contents]}

    write_lines("chats.jsonl", [chat("A: be", "brief", "and kind. One?"), chat("B: be", "brief", "and kind. Two?")])
    run = textsim("passages chats.jsonl -c title -c messages.content --min-words 4 --strip")
    assert json.loads(run.out.splitlines()[1]) == chat("B: ", "", ". Two?")


def test_strip_keeps_the_types_of_parquet_and_the_values_of_a_sheet(textsim):
    table = pa.table({"n": pa.array([1, 2, 3], pa.int8()), "text": pa.array(TEXTS, pa.large_string())})
    pq.write_table(table, "in.parquet")
    textsim("passages in.parquet --min-words 5 --strip out.parquet")
    assert pq.read_table("out.parquet") == table.set_column(1, "text", pa.array(STRIPPED, pa.large_string()))
    table.to_pandas().to_excel("in.xlsx", index=False)
    textsim("passages in.xlsx --min-words 5 --strip out.xlsx")
    assert pd.read_excel("out.xlsx").to_dict("list") == {"n": [1, 2, 3], "text": STRIPPED}


def test_strip_copies_a_folder(textsim):
    Path("in").mkdir()
    for name, text in {"a.html": f"<p>{TEXTS[0]}", "b.md": TEXTS[2], "c.html": f"<p>Bus: {FOOTER}"}.items():
        Path("in", name).write_text(text, "utf-8")
    textsim("passages in --min-words 5 --strip out")
    written = {path.name: path.read_text("utf-8").strip() for path in Path("out").iterdir()}
    assert written == {"a.html": f"<p>{TEXTS[0]}", "b.md": STRIPPED[2], "c.html.txt": "Bus:"}


def test_the_summary_names_the_commonest_passage_and_the_report_holds_it(textsim):
    summary = textsim("passages notes.jsonl --min-words 5 --report page.html").err
    assert f'the commonest passage is in 2 documents: "{FOOTER.lower()}"' in summary.lower()
    assert FOOTER.upper() in Path("page.html").read_text("utf-8")


def test_ignore_boilerplate(textsim):
    prompt = " ".join(f"rule{number}" for number in range(100))
    asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
    lines = [f"{prompt} {ask}\n" for ask in [*asks, asks[0]]]
    Path("chats.txt").write_text("".join(lines))
    assert 'share: "rule0 rule1' in textsim("dedup chats.txt -m cosine").err
    assert textsim("dedup chats.txt").out == "".join(lines[:3])
    run = textsim("dedup chats.txt -m cosine --ignore links,boilerplate")
    assert run.out == "".join(lines[:3])
    assert 'in 4 documents: "rule0 rule1' in run.err
    assert len(textsim("pairs chats.txt --ignore boilerplate").rows) == 1
    assert "rule0 rule1" in textsim("match chats.txt chats.txt --ignore boilerplate").err
    assert "no boilerplate" in textsim("dedup notes.jsonl --ignore boilerplate").err
    assert "Cannot ignore 'boilerplate'" in textsim("matrix chats.txt --ignore boilerplate", code=2).err
    assert "--ignore boilerplate" in textsim("dedup chats.txt --ignore boilerplate --scheduler local", code=2).err
