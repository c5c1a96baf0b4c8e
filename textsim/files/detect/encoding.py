"""From bytes to lines of text. Lines are also kept as bytes, to be copied unchanged: decoding loses some of cp932's."""

import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, repeat
from typing import NamedTuple

from textsim.errors import InputError
from textsim.files.source.content import Input
from textsim.files.source.limits import check_shape

# With its rare DOS, Mac and mainframe code pages to choose from as well, chardet misnames more short Western files.
_CANDIDATES = """
    utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258
    cp874 cp932 cp949 gb18030 big5hkscs euc_jis_2004 iso2022_jp_2 iso8859-2 iso8859-5 iso8859-6 iso8859-7 iso8859-8
    iso8859-13 iso8859-15 koi8-r koi8-u cp850 cp852 cp866 mac-cyrillic mac-roman
""".split()  # noqa: SIM905
_SHORT_BYTES = 4096
_ESCAPE = 0x1B
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
_MARKS = {"\ufeff".encode(codec): codec for codec in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")}


class LineBlock(NamedTuple):
    """Some lines, each with its line end: LF, CRLF or CR."""

    first: int
    """The number of the first, counted from 1."""
    lines: list[bytes]


class Text:
    """An input that is text: in ``encoding``, or else in the one that chardet finds."""

    def __init__(self, source: Input, encoding: str | None = None) -> None:
        self.source = source
        self.name = source.name
        codec = codecs.lookup(encoding or self._detected()).name
        marks = (mark for mark, marked in _MARKS.items() if marked.startswith(codec[:6].removesuffix("-")))
        self.mark = next(filter(source.start().startswith, marks), b"")
        self.file_codec = _MARKS.get(self.mark) or _WITHOUT_MARK.get(codec, codec)
        self.is_guessed = not encoding and not self.file_codec.startswith("utf")
        self.codec = self.file_codec if "\n".encode(self.file_codec) == b"\n" else "utf-8"
        """The codec of the lines: the file's, but for UTF-16 and its like, whose line ends are not single bytes."""

    @property
    def notes(self) -> list[str]:
        """What to tell the user about the encoding."""
        return [guess_note(self.name, self.file_codec)] if self.is_guessed else []

    @property
    def line_end(self) -> bytes:
        """For a new line."""
        return b"\r\n" if b"\r" in self.source.start() else b"\n"

    def blocks(self) -> Iterator[LineBlock]:
        """The lines as bytes, a chunk's worth at a time."""
        first = 1
        unfinished: list[bytes] = []
        for chunk in self._chunks():
            cut = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1  # a CR at the very end may be half a CRLF
            if cut:
                lines = _split(b"".join([*unfinished, memoryview(chunk)[:cut]]))
                yield LineBlock(first, lines)
                first += len(lines)
                unfinished = []
            unfinished.append(chunk[cut:])
        if rest := b"".join(unfinished):
            yield LineBlock(first, rest.splitlines(keepends=True))

    def decoded(self, block: LineBlock) -> list[str]:
        """The lines of a block as text."""
        try:
            return list(map(bytes.decode, block.lines, repeat(self.codec)))
        except UnicodeError as error:
            faulty = getattr(error, "object", None)
            offset = next((at for at, line in enumerate(block.lines) if line == faulty), 0)
            raise self._misread(block.first + offset) from error

    def lines(self) -> Iterator[str]:
        """Each line as text, with its line end."""
        return chain.from_iterable(map(self.decoded, self.blocks()))

    def whole(self) -> str:
        """All of the text."""
        self.source.read()  # which refuses a file that is too large to hold
        return "".join(self.lines())

    def encoded(self, text: str) -> bytes:
        """New text, to stand among the lines."""
        return text.encode(self.codec, "backslashreplace")

    def as_stored(self, lines: bytes) -> bytes:
        """Some lines, as the file had them."""
        return lines if self.codec == self.file_codec else lines.decode(self.codec).encode(self.file_codec)

    def check_length(self) -> None:
        """Refuse at once a text in memory that has too many lines."""
        content = self.source.content or b""
        check_shape(self.name, max(content.count(b"\n"), content.count(b"\r")))

    def _detected(self) -> str:
        chunks = list(islice(dropwhile(_is_plain, self.source.chunks()), 3))
        sample = b"".join(chunks)
        if len(sample) > _SHORT_BYTES:  # chardet weighs only the start, where lines of ASCII would crowd out the rest
            sample = b"".join(line for line in io.BytesIO(sample) if not _is_plain(line))
        if not sample:
            return "utf-8"
        import chardet

        if encoding := chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False)["encoding"]:
            return encoding
        raise InputError(f"{self.name} is not text. If it is, name its encoding with --encoding.")

    def _chunks(self) -> Iterable[bytes]:
        chunks = self.source.chunks()
        body = chain([next(chunks, b"")[len(self.mark) :]], chunks)
        return body if self.codec == self.file_codec else self._transcoded(body)

    def _transcoded(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        line = 1
        try:
            for text in codecs.iterdecode(chunks, self.file_codec):
                line += text.count("\n")
                yield text.encode(self.codec)
        except UnicodeDecodeError as error:
            readable = error.object[: error.start].decode(self.file_codec, "replace")
            raise self._misread(line + readable.count("\n")) from error

    def _misread(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line:,}: this is not {self.file_codec} text. Name the file's encoding with --encoding."
        )


def _is_plain(content: bytes) -> bool:
    """Whether some bytes are ASCII text. English in UTF-16 has many zeros, and ISO-2022-JP has its escape."""
    if not content.isascii() or (_ESCAPE in content and b"\x1b$B" in content):
        return False
    return 0 not in content or content.count(0) * 4 < len(content)


def _split(content: bytes) -> list[bytes]:
    """A file object finds line feeds several times as fast as ``splitlines`` does, but knows no lone CR."""
    has_lone_return = b"\r" in content and content.count(b"\r") > content.count(b"\r\n")
    return content.splitlines(keepends=True) if has_lone_return else io.BytesIO(content).readlines()


def guess_note(what: str, codec: str) -> str:
    """Tells the user of a guessed encoding."""
    return f"Read {what} as {codec}; if the text looks wrong, pass --encoding."
