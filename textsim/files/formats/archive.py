"""The ZIP archives of XML that XLSX, DOCX and HWPX files are."""

import io
import posixpath
import zipfile
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from textsim.files.source.limits import check_growth, check_size


class Relation(NamedTuple):
    """A link from one member of an Office file to another."""

    id: str
    kind: str
    member: str


class Archive:
    """An archive that is known to unpack within the limits. ``zipfile`` holds members to their stated sizes."""

    def __init__(self, name: str, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        size = sum(member.file_size for member in self._zip.infolist())
        check_growth(name, size, len(data))
        check_size(name, size)
        self.members = self._zip.namelist()
        self._spellings = {member.lower().replace("\\", "/"): member for member in self.members}

    def check(self) -> None:
        """Read every member, before a library that may trust the stated sizes does."""
        if damaged := self._zip.testzip():
            raise zipfile.BadZipFile(f"{damaged} is damaged")

    def read(self, member: str) -> bytes:
        """A member's content."""
        with self._zip.open(member) as file:
            return file.read(self._zip.getinfo(member).file_size + 1)  # without a size, all is unpacked at once

    def xml(self, member: str) -> etree.Element:
        """A member's root element."""
        parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(member), parser)

    def relations(self, member: str = "") -> list[Relation]:
        """The links from a member, or from the archive itself. Strict and transitional files give the same kinds."""
        folder, listing = posixpath.dirname(member), self.relations_member(member)
        relations = []
        for link in self.xml(listing) if listing else ():
            target = posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target")))).lstrip("/")
            if target.lower() in self._spellings:  # others lead out of the file
                kind = posixpath.basename(link.get("Type"))
                relations.append(Relation(link.get("Id"), kind, self._spellings[target.lower()]))
        return relations

    def relations_member(self, member: str) -> str:
        """The member that lists another's links; empty if there is none."""
        folder, name = posixpath.split(member)
        return self._spellings.get(posixpath.join(folder, "_rels", f"{name}.rels").lower(), "")

    def main_member(self) -> str:
        """The workbook of an XLSX file, or the document of a DOCX file."""
        for relation in self.relations():
            if relation.kind == "officeDocument":
                return relation.member
        raise zipfile.BadZipFile("it holds no Office document")

    def with_changes(self, changed: Mapping[str, etree.Element | None]) -> bytes:
        """The archive again, with new content for some members and without those that map to None."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for member in self.members:
                entry = zipfile.ZipInfo(member)
                entry.compress_type = zipfile.ZIP_DEFLATED
                if member not in changed:
                    copy.writestr(entry, self.read(member))
                elif changed[member] is not None:
                    declared = member.endswith((".xml", ".rels"))
                    copy.writestr(entry, etree.tostring(changed[member], encoding="UTF-8", xml_declaration=declared))
        return packed.getvalue()


def local_name(element: etree.Element) -> str:
    """A tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: etree.Element, name: str) -> str | None:
    """An attribute in any namespace."""
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), None)
