"""Tells a message's own lines from those that it quotes, their attribution, and its signature.

Dropping an author's own words could make two messages copies, so a doubtful line stays.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby

from textsim.text.rewriting import Replacement, Traced

LONGEST_ATTRIBUTION = 250
LONGEST_SIGNATURE = 15
"""In lines, with any footer of a mailing list."""

_SURE_MARK = re.compile(r"[ \t]*+(?:[|:#][ |:#]*+)?[>＞]|[ \t]*+[^\W\d_]{1,4}>(?![^\s>])|[ \t]*+[A-Z]{2,4}>")
# These also start tables, smileys, headings and prompts, so they need more evidence.
_DOUBTFUL_MARK = re.compile(r"[ \t]*+([|:#}\]%)=!~]|[^\W\d_][\w.-]{1,19}>)")
_DRAWING = re.compile(r"[ \t]*+(?:\|.*\|\s*$|:-?[()DPp/|](?!\w)|:\w+:|#(?:include|define|if|endif|!))")
_INDENT = "   "
"""Emacs quotes by indenting, with no mark."""

_WROTE = (
    r"\b(?:wrote|writes?|said|says|asked|asks|mentioned|replied|posted|commented|quoth|schrieb|schreibt|écrit|escribió"
    r"|scritto|schreef|skrev|escreveu|napisał|kirjoitti|yazdı|пишет|написала?)\b|작성|쓴 글|写道|寫道|書きました"
)
_ADDRESS = r"\w@[\w-]+\.\w"
_TIME = r"\d:\d\d"
_ATTRIBUTION = re.compile(
    rf"(?:{_WROTE})[^.?!]{{0,60}}[:：]\W*$|(?:{_ADDRESS}|{_TIME}).*[:：]\s*$|\b(?:wrote|writes)\W*$|^\W*Quoting .*:\s*$"
    rf"|^\W*In (?:article|message) <|^>+ \".*\" == |^\[[A-Z][\w .,'-]{{1,40}}\]\s*$",
    re.IGNORECASE,
)
_ATTRIBUTION_START = re.compile(
    r"\W*(?:(?:On|At|Am|Le|El|Il|Op|Em|Den|Once upon a time,?) .*\d"
    r"|In (?:article|message|a message) |In <|\d{4}[년年./-])"
)

_ORIGINAL_MESSAGE = re.compile(
    r"\s*+[-_=]{2,}+ ?(?:original message|original mail|reply message|ursprüngliche nachricht|message d'origine"
    r"|mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht|исходное сообщение"
    r"|원본 ?메시지|원본 ?메일|原始邮件|原始郵件|邮件原件|元のメッセージ) ?[-_=]{2,}",
    re.IGNORECASE,
)
_FORWARDED = re.compile(r"\W*+(?:begin )?(?:forwarded (?:message|by)|전달된 메시지|전달된 메일)", re.IGNORECASE)
_FIELDS = {
    "from": "from|von|de|da|van|от|보낸 ?사람|보낸 ?이|발신자?|差出人|发件人|寄件者",
    "sent": "sent|gesendet|envoyé|enviado(?: el)?|inviato|verzonden|отправлено|보낸 ?날짜|보낸 ?시간|送信日時|发送时间",
    "date": "date|datum|fecha|data|дата|날짜|日時|日期",
    "to": "to|an|à|para|a|aan|кому|받는 ?사람|받는 ?이|수신자?|宛先|收件人|收件者",
    "subject": "subject|betreff|objet|asunto|oggetto|assunto|onderwerp|тема|제목|件名|主题|主旨",
    "other": "cc|bcc|reply-to|importance|참조|抄送",
}
_FIELD = re.compile(
    rf"[ \t*]*+(?:{'|'.join(f'(?P<{field}>{names})' for field, names in _FIELDS.items())}) ?[:：]", re.IGNORECASE
)
_OWN_HEADER = re.compile(r"[A-Z][\w-]*+: |From \S+ ")

_SIGNATURE_START = re.compile(r"-- ?\s*$")
_RULE = re.compile(r"\s*+[-_=]{20,}+")
_FOOTER_WORDS = re.compile(r"mailing list|listinfo|unsubscribe|sponsor", re.IGNORECASE)
_DEVICE_NOTE = re.compile(
    r"\s*+(?:Sent from (?:my|Mail for|Outlook|Yahoo Mail)\b[\w ]{0,30}|Get Outlook for \w+"
    r"|.{0,20}에서 보(?:냄|냈습니다))\.?\s*$"
)


class DropQuotes:
    """The step that keeps only a message's own lines.

    >>> DropQuotes()("On Monday, Ann wrote:\\n> Tea or coffee?\\nTea.\\n-- \\nBob")
    'Tea.\\n'
    """

    def __call__(self, text: str) -> str:
        lines = text.splitlines(keepends=True)
        dropped = _Message(lines).dropped
        return "".join(line for number, line in enumerate(lines) if number not in dropped)

    def trace(self, traced: Traced) -> Traced:
        lines = traced.text.splitlines(keepends=True)
        starts = [0, *accumulate(map(len, lines))]
        return traced.edited(
            Replacement(starts[number], starts[number + 1], "") for number in sorted(_Message(lines).dropped)
        )


class _Message:
    """Works out ``dropped``, the numbers of the lines that are not the author's own."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.body = self._end_of_own_header()
        self.marked = self._marked_lines()
        self.dropped = set(self.marked)
        for number in self.marked:
            if number - 1 not in self.marked:
                self.dropped.update(self._attribution_above(number))
        self._drop_unmarked_quotes()
        self._drop_signature()

    def _end_of_own_header(self) -> int:
        """A stored mail or post opens with fields of its own, which are no sign of a quotation."""
        if not (self.lines and (_OWN_HEADER.match(self.lines[0]) or _FIELD.match(self.lines[0]))):
            return 0
        for number, line in enumerate(self.lines):
            folded = line[0] in " \t" and not line.isspace()
            if not (folded or _OWN_HEADER.match(line) or _FIELD.match(line)):
                return number
        return len(self.lines)

    def _marked_lines(self) -> set[int]:
        marked = {number for number, line in enumerate(self.lines) if _SURE_MARK.match(line)}
        # A mailbox file writes a line that starts with "From " as ">From ".
        marked -= {n for n in marked if self.lines[n].startswith(">From ") and not {n - 1, n + 1} & marked}
        marks = [self._doubtful_mark(number) if number not in marked else "" for number in range(len(self.lines))]
        quoting = set()
        for mark, group in groupby(range(len(marks)), marks.__getitem__):
            if mark and mark not in quoting and self._is_quotation(mark, list(group)):
                quoting.add(mark)
        return marked | {number for number, mark in enumerate(marks) if mark in quoting} | self._indented_quotes()

    def _indented_quotes(self) -> set[int]:
        """Every indented line, if the first one follows an attribution that has an address."""
        indented = [number for number in self._filled_lines(self.body) if self.lines[number].startswith(_INDENT)]
        if not indented or self.lines[indented[0]][len(_INDENT)].isspace():
            return set()
        attribution = "".join(self.lines[number] for number in self._attribution_above(indented[0]))
        return set(indented) if re.search(_ADDRESS, attribution) and re.search(_WROTE, attribution) else set()

    def _doubtful_mark(self, number: int) -> str:
        mark = _DOUBTFUL_MARK.match(self.lines[number])
        return mark[1] if mark and not _DRAWING.match(self.lines[number]) else ""

    def _is_quotation(self, mark: str, block: list[int]) -> bool:
        """Whether some consecutive lines that start with a doubtful mark are quoted."""
        if self._attribution_above(block[0]):
            return True
        if mark.endswith(">"):
            return len(block) > 1 and mark[0].isupper()  # a name, not the prompt of mysql>
        prose = [self.lines[n] for n in block if re.match(r"\s*+. ?\W?\w", self.lines[n])]
        if mark == "#":  # one short line is a heading, and hashtags have no space
            prose = [line for line in prose if line.lstrip().startswith("# ")]
            return len(prose) > 1 or any(len(line) > 80 for line in prose)
        return mark in "|:" and bool(prose)

    def _attribution_above(self, number: int) -> range:
        """The lines such as "On Monday, Ann wrote:" that introduce this one, if there are any."""
        above = number - 1
        while above >= self.body and self.lines[above].isspace():
            above -= 1
        return self._attribution_ending_at(above)

    def _attribution_ending_at(self, last: int) -> range:
        if last < self.body or len(self.lines[last]) > LONGEST_ATTRIBUTION:
            return range(0)
        if not _ATTRIBUTION.search(self.lines[last]):
            return range(0)
        for first in range(last, max(last - 3, self.body - 1), -1):  # mail programs wrap a long one
            line = self.lines[first]
            if line.isspace() or len(line) > LONGEST_ATTRIBUTION or (first < last and _ends_a_sentence(line)):
                break
            if _ATTRIBUTION_START.match(line):
                return range(first, last + 1)
        return range(last, last + 1)

    def _drop_unmarked_quotes(self) -> None:
        """Drop the earlier messages that a mail program put below a heading."""
        has_own_words = False
        number = self.body
        while number < len(self.lines):
            line = self.lines[number]
            if _FORWARDED.match(line):  # what is forwarded is the content
                return
            heading = range(0) if number in self.dropped else self._heading_at(number)
            if not heading:
                has_own_words = has_own_words or (number not in self.dropped and not line.isspace())
                number += 1
                continue
            number = next(self._filled_lines(heading.stop), len(self.lines))
            if number in self.marked:  # answers may follow a quotation that is marked
                self.dropped.update(heading)
            elif has_own_words:
                self.dropped.update(range(heading.start, len(self.lines)))
                return
            else:  # the answer may stand anywhere below
                return

    def _heading_at(self, number: int) -> range:
        """The lines from here that announce an earlier message: a separator, its fields, or its attribution."""
        line = self.lines[number]
        if _ORIGINAL_MESSAGE.match(line):
            return range(number, self._fields_from(number + 1)[1])
        if (field := _FIELD.match(line)) and field.lastgroup == "from":
            fields, end = self._fields_from(number)
            if fields["sent"] or (fields["date"] and fields["to"] and fields["subject"]):
                return range(number, end)
        if len(line) <= LONGEST_ATTRIBUTION and _ATTRIBUTION_START.match(line):
            for last in range(number, min(number + 2, len(self.lines))):
                attribution = self._attribution_ending_at(last)
                text = "".join(self.lines[number : last + 1])
                if attribution and attribution.start == number and re.search(f"{_ADDRESS}|{_TIME}", text):
                    return attribution if re.search(_WROTE, text) else range(0)
        return range(0)

    def _fields_from(self, first: int) -> tuple[Counter[str | None], int]:
        """The header fields that start here, and the line after the last."""
        fields: Counter[str | None] = Counter()
        end = first
        for number in range(first, min(first + 12, len(self.lines))):
            if field := _FIELD.match(self.lines[number]):
                fields[field.lastgroup] += 1
                end = number + 1
            elif number > end:  # one line may be blank, or the rest of a long field
                break
        return fields, end

    def _drop_signature(self) -> None:
        own = [number for number in self._filled_lines(self.body) if number not in self.dropped]
        for place in range(max(1, len(own) - LONGEST_SIGNATURE - 1), len(own)):
            line = self.lines[own[place]]
            below = "".join(self.lines[number] for number in own[place : place + 4])
            is_footer = _RULE.match(line) and _FOOTER_WORDS.search(below)
            if _SIGNATURE_START.match(line) or is_footer:
                self.dropped.update(range(own[place], len(self.lines)))
                return
            if _DEVICE_NOTE.match(line):
                self.dropped.add(own[place])

    def _filled_lines(self, first: int) -> Iterator[int]:
        return (number for number in range(first, len(self.lines)) if not self.lines[number].isspace())


def _ends_a_sentence(line: str) -> bool:
    return line.rstrip().endswith((".", "?", "!"))
