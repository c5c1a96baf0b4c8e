import os

import docx
import pytest
from matplotlib.figure import Figure
from packed_files import BOX, hangul_file, pdf_form, run, word_file

import textsim
from textsim.errors import InputError
from textsim.files.formats.documents import read_document
from textsim.files.records import read
from textsim.files.source.options import Reading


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


def saved(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<p>pl<wbr>um j<ins>a</ins>m t<my-tag>ar</my-tag>t", "plum jam tart"),
        ("<p hidden>no<p>plum<noscript><p>no</noscript><span style='color:red; display: none'>no</span>", "plum"),
        ("<table><tr><td>plum<td>jam</table><ruby>東京<rt>no</rt></ruby>", "plum\njam\n東京"),
        ("<body hidden>plum", "plum"),
        ("<p style='visibility:hidden'>no<b style='visibility:visible'>plum<i style='visibility:hidden'>no", "plum"),
        ("<p hidden style='display:block'>plum<p hidden>no<b style='display:block'>no", "plum"),
        ("<div><template shadowrootmode=open><style>no</style><p>plum</template></div><template>no</template>", "plum"),
        (
            '<?xml version="1.0"?><html><head><title/><script src="a/b.js"/></head><p>plum<![CDATA[ <&> ]]>&eacute;',
            "plum <&> é",
        ),
        ("", ""),
    ],
)
def test_html_as_a_reader_sees_it(tmp_path, page, text):
    assert read_document(saved(tmp_path / "a.html", page)) == text


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ('<meta charset="windows-1251">', "Война и мир", "cp1251"),
        ('<META http-equiv="Content-Type" content="text/html; charset=koi8-r">', "Война и мир", "koi8-r"),
        ("<meta charset=iso-8859-2>", "Zażółć gęślą", "iso-8859-2"),
        ("<meta charset=euc-kr>", "서울 맛집", "euc-kr"),
        ("<meta charset=euc-kr>", "똠양꿍 맛집", "utf-8"),
        ("<meta charset=euc-kr>", "똠양꿍 맛집", "utf-16"),
    ],
)
def test_html_is_read_in_its_declared_charset_unless_it_is_unicode(load, head, text, encoding):
    records = load("a.html", f"{head}<p>{text}".encode(encoding))
    assert (records.texts(), records.notes) == ([text], [])


def test_a_guessed_encoding_in_a_folder_is_named(tmp_path):
    saved(tmp_path / "a.txt", "Война и мир".encode("cp1251"))
    saved(tmp_path / "b.html", "<meta charset=utf-8><p>Анна Каренина".encode("cp1251"))
    records = read([tmp_path], Reading())
    assert records.texts() == ["Война и мир", "Анна Каренина"]
    assert records.notes[0].startswith('Read "a.txt", "b.html" as cp1251')


def equation(xml):
    xml = xml.replace("[", "<r><t>").replace("]", "</t></r>")
    return f'<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math">{xml}</oMath>'


def test_xhtml_is_known_by_its_extension_too(tmp_path):
    assert read_document(saved(tmp_path / "a.xhtml", "<html><title/><p>plum</p></html>")) == "plum"


def test_docx_text_that_a_style_hides(tmp_path):
    document = docx.Document()
    document.styles.add_style("Secret", 1).font.hidden = True
    document.styles.add_style("Answer", 1).base_style = document.styles["Secret"]
    document.styles.add_style("Aside", 2).font.hidden = True
    document.add_paragraph("no", "Answer").add_run("plum").font.hidden = False
    document.add_paragraph("jam").add_run("no", "Aside")
    document.save(tmp_path / "a.docx")
    assert read_document(tmp_path / "a.docx") == "plum\njam"


def test_hwpx_forms_text_art_and_composed_letters(tmp_path):
    body = '<hp:edit><hp:text>김하나</hp:text></hp:edit><hp:textart text="공고"/><hp:compose composeText="주"/>'
    assert read_document(saved(tmp_path / "a.hwpx", hangul_file({0: body}))) == "김하나\n공고\n주"


@pytest.mark.parametrize("is_strict", [False, True])
@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<w:ins>{run('plum')}</w:ins><w:del><w:r><w:delText>no</w:delText></w:r></w:del>", "plum"),
        (f"<w:moveFrom>{run('plum')}</w:moveFrom><w:moveTo>{run('plum')}</w:moveTo>", "plum"),
        (f"<w:sdt><w:sdtContent>{run('plum')}</w:sdtContent></w:sdt><w:smartTag>{run('s')}</w:smartTag>", "plums"),
        (f"<w:fldSimple>{run('pl')}</w:fldSimple><w:r><w:instrText>PAGE</w:instrText></w:r>{run('um')}", "plum"),
        (f"<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r>{run('plum')}<w:r><w:tab/></w:r>{run('2')}", "plum\t2"),
        (f"<w:AlternateContent><w:Choice>{BOX}</w:Choice><w:Fallback>{BOX}</w:Fallback></w:AlternateContent>", "fig"),
        (
            '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="no"/><w:listEntry w:val="plum"/></w:ddList>'
            "</w:ffData>",
            "plum",
        ),
        (f'{run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "5 µ≥"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>aW\uf0e5</w:t></w:r>', "αΩ∑"),
        (equation("<f><num>[1]</num><den>[2]</den></f>"), "1/2"),
        (
            equation("<sSup><e><d><e>[a+b]</e></d></e><sup>[n-1]</sup></sSup><rad><deg/><e>[2]</e></rad>"),
            "(a+b)^(n-1)√2",
        ),
    ],
    ids=["tracked", "moved", "control", "field", "hidden", "box", "list", "symbol", "font", "fraction", "power"],
)
def test_docx_gives_all_visible_text_once(tmp_path, body, text, is_strict):
    assert read_document(saved(tmp_path / "a.docx", word_file(body, is_strict=is_strict))).strip() == text


def test_docx_footnotes_count(tmp_path):
    assert read_document(saved(tmp_path / "a.docx", word_file(run("plum"), note=run("ripe")))) == "plum\nripe"


def test_hwpx_sections_tables_and_tracked_changes(tmp_path):
    sections = {
        10: "<hp:t>끝</hp:t>",
        0: "<hp:t>똠양꿍<hp:tab/>맛집<hp:deleteBegin/>없음<hp:deleteEnd/></hp:t>",
        2: "<hp:tbl><hp:tc><hp:subList><hp:p><hp:run><hp:t>표</hp:t></hp:run></hp:p></hp:subList></hp:tc></hp:tbl>",
    }
    assert read_document(saved(tmp_path / "a.hwpx", hangul_file(sections))) == "똠양꿍\t맛집\n표\n끝"


@pytest.mark.parametrize("password", [None, ""])
def test_pdf_form_values_count_even_under_aes(tmp_path, password):
    assert read_document(saved(tmp_path / "a.pdf", pdf_form("Ana Kim", password))).split() == ["Ana", "Kim"]


def test_a_pdf_with_a_password_is_named(tmp_path):
    with pytest.raises(InputError, match="locked by a password"):
        read_document(saved(tmp_path / "a.pdf", pdf_form("Ana Kim", "secret")))


def test_a_folder_is_in_natural_order_and_knows_its_times(tmp_path):
    names = ["v9.md", "v9 (2).md", "v10.md"]
    for at, name in enumerate(names):
        os.utime(saved(tmp_path / name, "plum"), (0, 100 - at))
    records = textsim.read(tmp_path)
    assert (records.ids, records.modified.tolist()) == (names, [100, 99, 98])
    assert textsim.read(saved(tmp_path / "a.csv", "text\nplum\n")).modified is None


@pytest.mark.parametrize("edited", ["a.md", "b.md"])
def test_a_file_that_was_edited_since_it_was_read_stops_the_copy(tmp_path, edited):
    (folder := tmp_path / "notes").mkdir()
    saved(folder / "a.md", "plum"), saved(folder / "b.md", "plum")
    records = textsim.read(folder)
    saved(folder / edited, "engine oil")
    with pytest.raises(InputError, match=f"{edited} changed during the run"):
        records.write(tmp_path / "clean", without=[1])
    assert list(tmp_path.iterdir()) == [folder]
