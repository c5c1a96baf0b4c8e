"""Small files of the packed formats, made from their parts."""

import datetime
import io
import sqlite3
import zipfile
from contextlib import closing

import pyarrow as pa
import xlwt
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


BOX = f"<w:txbxContent><w:p>{run('fig')}</w:p></w:txbxContent>"


def word_file(paragraph, note="", is_strict=False):
    words = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    if is_strict:
        words = "http://purl.oclc.org/ooxml/wordprocessingml/main"
        kinds = "http://purl.oclc.org/ooxml/officeDocument/relationships"

    def link(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="r1" Type="{kinds}/{kind}" Target="{target}"/></Relationships>'
        )

    return zipped(
        {
            "_rels/.rels": link("officeDocument", "word/document.xml"),
            "word/_rels/document.xml.rels": link("footnotes", "notes.xml"),
            "word/document.xml": f'<w:document xmlns:w="{words}"><w:body><w:p>{paragraph}</w:p></w:body></w:document>',
            "word/notes.xml": f'<w:footnotes xmlns:w="{words}"><w:p>{note}</w:p></w:footnotes>',
        }
    )


def hangul_file(sections):
    start = '<sec xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph"><hp:p><hp:run>'
    members = {f"Contents/section{n}.xml": f"{start}{body}</hp:run></hp:p></sec>" for n, body in sections.items()}
    return zipped({"mimetype": "application/hwp+zip", **members})


def pdf_form(answer, password=None):
    writer, file = PdfWriter(), io.BytesIO()
    writer.add_blank_page(200, 200)
    names = {"/Type": "/Annot", "/Subtype": "/Widget", "/FT": "/Tx"}
    field = DictionaryObject({NameObject(key): NameObject(name) for key, name in names.items()})
    field[NameObject("/V")] = TextStringObject(answer)
    writer.add_annotation(0, field)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file)
    return file.getvalue()


def ods_file(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="Goods">{rows}</table:table></office:spreadsheet>'
    content = f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def ods_row(text, rows=1, columns=1):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string">'
    cell += f"<text:p>{text}</text:p></table:table-cell>"
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def xls_file(rows):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Goods")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            style = "yyyy-mm-dd" if isinstance(cell, datetime.date) else "General"
            sheet.write(row, column, cell, xlwt.easyxf(num_format_str=style))
    book.save(file)
    return file.getvalue()


def sqlite_file(script):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(script)
        return database.serialize()


def arrow_file(columns, new=pa.ipc.new_file, compression=None):
    table, file = pa.table(columns), io.BytesIO()
    with new(file, table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)) as writer:
        writer.write_table(table)
    return file.getvalue()
