import docx
import pytest
from matplotlib.figure import Figure

from textsim.errors import InputError
from textsim.files.documents import read_document
from textsim.files.part import Reading
from textsim.files.records import read


def test_html_gives_what_a_browser_shows(tmp_path):
    page = (
        "<title>Jam</title><style>p{}</style><p>pl<b>um</b> &amp; pear</p><p>fig<br>date<script>no()</script><!--no-->"
    )
    (tmp_path / "a.HTML").write_text(page)
    assert read_document(tmp_path / "a.HTML") == "Jam\nplum & pear\nfig\ndate"


def test_docx_with_a_table(tmp_path):
    document = docx.Document()
    document.add_paragraph("plum ").add_run("jam")
    document.add_table(1, 1).cell(0, 0).text = "똠양꿍"
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == "plum jam\n똠양꿍"


def test_pdf(tmp_path):
    figure = Figure()
    figure.text(0.1, 0.5, "plum jam")
    figure.savefig(tmp_path / "a.pdf")
    assert read_document(tmp_path / "a.pdf").strip() == "plum jam"


def test_a_folder_accounts_for_every_file(tmp_path):
    files = {"z.md": b"top", "a/b.txt": "똠양꿍 맛집".encode("cp949"), ".git/c.txt": b"", "d.png": b"", "e.pdf": b"no"}
    for name, content in {**files, "f.docx": b"no", "g.txt": bytes(range(256))}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    records = read([tmp_path], Reading())
    assert (records.ids, records.texts()) == (["z.md", "a/b.txt"], ["top", "똠양꿍 맛집"])
    assert list(records.files.unreadable) == [str(tmp_path / name) for name in ("e.pdf", "f.docx", "g.txt")]
    assert "1 hidden, 1 .png" in records.notes[0]


def test_text_files_beside_other_documents_are_whole(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.md"]
    for path in paths:
        path.write_bytes(b"one\ntwo")
    assert read(paths, Reading()).texts() == ["one\ntwo"] * 2
    assert read(paths[:1], Reading()).texts() == ["one", "two"]
    assert read(paths[:1], Reading(format="files")).texts() == ["one\ntwo"]


def test_a_folder_of_tables_says_how_to_name_them(tmp_path):
    (tmp_path / "a.csv").write_text("text\nplum\n")
    with pytest.raises(InputError, match=r"\*\.csv"):
        read([tmp_path], Reading())
    with pytest.raises(InputError, match="one kind at a time"):
        read([tmp_path, tmp_path / "a.csv"], Reading())
