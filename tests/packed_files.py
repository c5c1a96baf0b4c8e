"""Small files of the packed formats, made from their parts."""

import io
import zipfile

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
