"""Tells a table of documents from a table of records, and a document's provenance from its content.

Provenance says where a copy was found, so it may differ between copies. If in doubt, a column is content.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Self

import regex

from textsim.planning.bookkeeping import ID_WORDS
from textsim.tables.cells import cell_text, is_empty, is_vector
from textsim.tables.names import TEXT_NAMES, header_words
from textsim.tables.nested import ROLE_KEYS, sampled

SENTENCE_WORDS, PARAGRAPH_WORDS = 7, 25
RECURRING_FROM_ROWS = 20
TIME_STAMP = "a time stamp"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_TEXT_WORDS = _words(
    "question prompt instruction response completion context passage article comment tweet caption query chosen"
    " 질문 답변 문장 댓글 기사"
) | (set(TEXT_NAMES) - {"message"})  # in a log, one message at two times is two events
_CHAT_WORDS = _words("messages conversation conversations")
_MEDIA_WORDS = _words("image img picture photo audio video wav media thumbnail label class 이미지 사진")
_SOURCE_WORDS = _words("source src site domain dataset dump crawl path file filename 출처")
_LANGUAGE_WORDS = _words("lang language locale 언어")
_STAMP_WORDS = _words("timestamp ts created updated modified published posted crawled fetched scraped retrieved")
_STAMP_HEADERS = _words("date time datetime 날짜 일시 작성일 작성일시 등록일 게시일 수집일")

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|\p{Hangul}{1,3}|[\p{Thai}\p{Lao}]{1,5}|[\p{L}\p{M}]+")
_LINK = re.compile(r"(https?://|www\.)\S+", re.IGNORECASE)
_MEDIA_FILE = re.compile(r"\S*\.(jpe?g|png|gif|webp|tiff?|bmp|svg|wav|mp3|flac|ogg|mp4|mov)(\?\S*)?", re.IGNORECASE)
_CLASS_NUMBER = re.compile(r"-?\d(\.0)?|10")


@dataclass(frozen=True)
class Column:
    """A column's header and a sample of its filled cells."""

    name: str
    cells: list[str]
    is_mostly_filled: bool
    holds_vectors: bool

    @classmethod
    def of(cls, name: str, cells: Sequence[object]) -> Self:
        sample = sampled(cells)
        texts = [text for cell in sample if (text := cell_text(cell)[:2000].strip())]
        return cls(
            name, texts, 2 * len(texts) >= len(sample), any(is_vector(cell) and not is_empty(cell) for cell in sample)
        )

    @cached_property
    def header(self) -> list[str]:
        """The words of the header; of a dotted path, those of its last part."""
        return header_words(self.name.rpartition(".")[2])

    @cached_property
    def words(self) -> float:
        """The median number of words in a cell. A link or a path has none."""
        return median([len(_WORD.findall(cell)) * (not _is_one_code(cell)) for cell in self.cells] or [0])

    @property
    def is_named_text(self) -> bool:
        outer, _, inner = self.name.lower().partition(".")
        holds_turns = outer in _CHAT_WORDS and inner not in ("", *ROLE_KEYS)
        is_named = holds_turns or not _TEXT_WORDS.isdisjoint(self.header[-1:])
        return is_named and self.is_mostly_filled and self.words > 0

    @property
    def is_text(self) -> bool:
        return self.is_named_text or (self.is_mostly_filled and self.words >= PARAGRAPH_WORDS)

    @property
    def is_sentence(self) -> bool:
        return self.words >= SENTENCE_WORDS

    @property
    def is_date_or_amount(self) -> bool:
        """A few small whole numbers are a label or a rating."""
        has_figures = self._mostly(lambda cell: 3 * sum(map(str.isdigit, cell)) >= len(cell))
        is_id = ID_WORDS.intersection(self.header)
        return has_figures and not (is_id or self._is_media or self._mostly(_CLASS_NUMBER.fullmatch))

    @property
    def is_label(self) -> bool:
        return self._is_media or self._mostly(_CLASS_NUMBER.fullmatch) or 10 * len(set(self.cells)) <= len(self.cells)

    @property
    def recurs(self) -> bool:
        """Whether most cells repeat another, as the messages of a log do."""
        return len(self.cells) >= RECURRING_FROM_ROWS and 3 * len(set(self.cells)) <= len(self.cells)

    @cached_property
    def provenance(self) -> str | None:
        """Which kind of provenance the column is, if any."""
        words = set(self.header)
        if self.holds_vectors:
            return "an embedding"
        if self._is_media or self.is_named_text:
            return None
        if self._mostly(_LINK.fullmatch):
            return "a link"
        if words & ID_WORDS and (len(words) == 1 or len(set(self.cells)) >= 0.8 * len(self.cells)):
            return "an id"
        if words & _STAMP_WORDS or " ".join(self.header) in _STAMP_HEADERS:
            return TIME_STAMP if self._mostly(re.compile(r"\d").search) else None
        if words & _SOURCE_WORDS and self.words < 5:
            return "its source"
        return "its language" if _LANGUAGE_WORDS.intersection(self.header[:1]) else None

    @property
    def _is_media(self) -> bool:
        return bool(_MEDIA_WORDS.intersection(self.header)) or self._mostly(_MEDIA_FILE.fullmatch)

    def _mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(map(bool, map(test, self.cells))) > len(self.cells)


def are_documents(columns: Sequence[Column]) -> bool:
    """Whether the rows are texts with a few facts about them, and not things that are described in columns."""
    texts = [column for column in columns if column.is_text and not column.provenance]
    if not texts:
        return False
    longest = max(texts, key=lambda column: column.words)
    facts = [column for column in columns if column not in texts and not column.provenance]
    has_amounts = any(column.is_date_or_amount for column in facts)
    if not any(column.is_named_text for column in texts):  # it may be an abstract, or a product's description
        return not has_amounts and sum(not column.is_label for column in facts) <= 1
    if longest.words >= PARAGRAPH_WORDS:
        return True
    has_times = any(column.provenance == TIME_STAMP for column in columns)
    if longest.is_sentence and not longest.recurs:
        return not (has_times and has_amounts)
    return not (has_times or has_amounts)


def are_paragraphs(texts: Sequence[object]) -> bool:
    """Whether most texts are a paragraph or longer."""
    return Column.of("", texts).words >= PARAGRAPH_WORDS


def _is_one_code(cell: str) -> bool:
    return bool(_LINK.fullmatch(cell) or _MEDIA_FILE.fullmatch(cell))
