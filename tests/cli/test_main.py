import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest

from textsim.cli import COMMANDS

TEXTSIM = [sys.executable, "-m", "textsim"]
READERS = ["dedup {}", "pairs {}", "match {0} {0}", "matrix {}", "cluster {}"]


def test_version(textsim):
    assert textsim("--version").out == f"textsim {version('textsim')}\n"


@pytest.mark.parametrize("name", [command.__name__ for command in COMMANDS])
def test_help_has_an_example(textsim, name):
    assert f"  textsim {name} " in textsim(f"{name} --help").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dedup gone.jsonl -o out.jsonl", "gone.jsonl"),
        ("dedup bad.jsonl -o out.jsonl --removed gone.csv", "bad.jsonl, line 2"),
        ("dedup products.csv -c title", '"id", "name", "price"'),
        ("dedup articles -c title", '"path", "text"'),
        ("dedup products.csv --id sku", '"id", "name", "price"'),
        ("dedup products.csv -o products.csv", "is an input"),
        ("dedup products.csv --against catalogue.csv --removed catalogue.csv", "is an input"),
        ("pairs tags.jsonl --aliases aliases.csv -o aliases.csv", "is an input"),
        ("dedup products.csv -o out.csv --removed out.csv", "another output"),
        ("dedup products.csv -o out.doc", "writes no .doc"),
        ("dedup - --against -", "only once"),
        # Options and outputs are checked before the input, which here would fail too.
        ("dedup bad.jsonl -o nowhere/out.jsonl", "no folder nowhere"),
        ("dedup bad.jsonl -o bad.jsonl", "is an input"),
        ("dedup bad.jsonl --report out.csv", ".html"),
        ("dedup bad.jsonl -t 80", "threshold"),
        ("match bad.jsonl bad.jsonl -t 30", "threshold"),
        ("dedup bad.jsonl -t 0", "threshold"),
        ("dedup bad.jsonl -t nan", "threshold"),
        ("dedup bad.jsonl -m cosin", "cosine"),
        ("dedup bad.jsonl -m all", "textsim compare"),
        ("dedup bad.jsonl --p 3", "--metric minkowski"),
        ("dedup bad.jsonl --tokenizer char", "chars"),
        ("dedup bad.jsonl --tokenizer words --aliases aliases.csv", "applies to tags"),
        ("dedup bad.jsonl --ngram two", "--ngram"),
        ("dedup bad.jsonl --fail-above 1", "1% or 0.01"),
        ("dedup bad.jsonl --encoding hex", "--encoding"),
        ("dedup bad.jsonl --format xml", "--format"),
        ("dedup bad.jsonl --delimiter ::", "--delimiter"),
        ("matrix bad.jsonl --plot out.bmp", ".png"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(textsim, folder, line, message):
    Path("bad.jsonl").write_text('{"text": "a"}\n{"text": \n')
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    run = textsim(f"{line} --quiet", code=2)
    assert (run.data, run.err.count("\n")) == (b"", 1)
    assert message in run.err
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


@pytest.mark.parametrize("line", READERS)
@pytest.mark.parametrize("content", ["", "id,text\n", "id,text\n1,\n2,?\n"])
@pytest.mark.parametrize("terminal", [False, True])
def test_nothing_to_compare_is_no_error(textsim, line, content, terminal):
    Path("a.csv").write_text(content)
    assert ("2 " if "1," in content else "0 ") in textsim(line.format("a.csv"), terminal=terminal).err


@pytest.mark.parametrize("line", [*READERS, "dedup {} -c nope", "compare \x1b[2Ja a\x07", "dedup {} --json"])
def test_control_characters_and_markup_do_not_act_on_a_terminal(textsim, line):
    rows = "".join(f"\x1b[31m{n},[/bold] {text} \x1b]0;title\x07 \x9b2J,\n" for n, text in enumerate("aaab"))
    Path("a.csv").write_bytes(f"id,text,\x1b[5m\n{rows}".encode())
    run = textsim(line.format("a.csv"), terminal=True, code=2 * ("nope" in line))
    assert run.out + run.err
    assert not set(run.out + run.err) & set("\x1b\x07\x9b")


def test_compare_loads_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", *TEXTSIM[1:], "compare", "a", "b"], capture_output=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.decode().splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "sklearn", "nltk", "chardet", "pyarrow", "openpyxl", "jinja2", "matplotlib"}


def test_a_closed_pipe_ends_quietly_and_keeps_the_exit_code():
    for options, code in (([], 0), (["--fail-above", "1%"], 1)):
        read_end, write_end = os.pipe()
        os.close(read_end)
        run = subprocess.run(
            [*TEXTSIM, "dedup", "notices.jsonl", "-q", *options], stdout=write_end, stderr=subprocess.PIPE
        )
        os.close(write_end)
        assert (run.returncode, len(run.stderr.splitlines())) == (code, code)


def test_an_ascii_locale():
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run([*TEXTSIM, "dedup", "reviews-ko.txt"], capture_output=True, env=environment, check=True)
    assert run.stdout.decode().startswith("배송이")


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file(folder, number):
    before = set(folder.iterdir())
    with subprocess.Popen(
        [*TEXTSIM, "pairs", "-", "-o", "out.csv"], stdin=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        while set(folder.iterdir()) == before and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert (process.returncode, set(folder.iterdir())) == (128 + number, before)
