"""What stands around a text and is no part of it: a byline, a header, a footer, a signature or a counter.

A text may go although only it has such lines, so a doubtful line is not one of them.
"""

import re
import string

from textsim.verification.wording import size_of

LONGEST_LINE = 200
MOST_LINES = 15
"""At each end."""
LEAST_BODY = 25
"""In letters. Where less is left, the lines around it are what the text has to say."""

_NAME = r"(?-i:[A-Z][\w.'-]*+(?: (?:[A-Z][\w.'-]*+|and|de|van|von)){1,5})"
_AGENCY = r"Reuters|AP|AFP|UPI|CNN|BBC|Bloomberg|Xinhua|Yonhap|dpa|PTI|[\w ]{0,20}(?:News|Wire|Press|Newswire)"
_REPORTER = r"(?:[가-힣]{1,5} ?){1,3}(?:기자|특파원|통신원)"
_ADDRESS = r"[\w.+-]+@[\w-]+\.[\w.]+"
_COUNTED = r"views?|hits|likes|comments|replies|shares|reads|visitors|downloads|followers"
_COUNTED_IN_ASIA = r"조회 ?수?|추천 ?수?|댓글|좋아요|공감|阅读|浏览|閲覧数?"
_COUNTER = (
    rf"(?:(?:{_COUNTED}|viewed|{_COUNTED_IN_ASIA})\W{{0,3}}\d[\d,.]*k?(?: times|회|개)?"
    rf"|\d[\d,.]*k? (?:{_COUNTED}|min(?:ute)? read|\w+ ago)|page \d+(?: ?(?:of|/) ?\d+)?)"
)
_STAMP_WORDS = (
    r"(?:last |originally |first )?(?:updated|modified|posted|published|printed|generated|retrieved|accessed|fetched)"
    r"|작성일|등록일|수정일?|(?:기사 ?)?입력|게시일|更新|发布"
)
_SCANNER = r"scanned (?:with|by|using) [\w .]{2,30}|[\w ]{2,20}로 스캔(?:함|됨)?|扫描全能王 ?创建"

_BYLINES = (
    rf"[(\[][^()\[\]\n]{{1,20}}=[^()\[\]\n]{{1,30}}[)\]] ?(?:{_REPORTER} ?=?)?",
    rf"[(\[][^()\[\]\n]{{0,30}}(?:기자|특파원|뉴스|일보|신문|通讯|新闻)[)\]](?: ?{_REPORTER} ?=?)?",
    rf"{_REPORTER} ?[=|]",
    rf"(?:by {_NAME},? )?(?:(?-i:[A-Z][\w .,]{{2,40}}))?\((?:{_AGENCY})\) ?(?:-+|:)",
    rf"by {_NAME}(?:, [\w ]{{3,30}})?(?: ?\| | -+ |\. |: )",
    r"[^\s,.]{2,6}\d+月\d+日电 ?(?:\(记者[^)]{1,20}\))?",
    r"(?:fwd?|rt @\w+|reminder|repost|breaking(?: news)?): |\[(?:재공지|공지|속보|단독|종합|펌|repost)\]",
)
_NOTICES = (
    r"(?:copyright\b ?(?:©|\(c\)|\d{4}|by\b)|©|\(c\) ?\d{4}|저작권자|版权所有)",
    r"all rights reserved|무단 ?(?:전재|복제)|재배포 ?금지|未经授权",
    r"sent from (?:my|mail|outlook)\b|get outlook for|\S{1,20}에서 보(?:냄|낸|냈습니다)",
    r"(?:read|see|learn) more\b(?: at|:|\W*$)|continue reading|click here|share (?:this|on)\b|follow us\b",
    r"(?:subscribe|sign up) (?:to|for|now|today)\b|(?:to )?unsubscribe\b|thanks? (?:you )?for reading",
    r"this (?:article|story|post) (?:was )?(?:originally|first) (?:appeared|published)",
    r"the post .{5,120} appeared first",
    r"\(?(?:additional )?(?:reporting|editing) by\b|(?:source|via|출처|来源) ?:|구독하기|기사 ?제보|제보하기",
    rf"{_REPORTER}\W{{0,3}}{_ADDRESS}",
)
_LINES = (
    rf"(?:(?:written|posted|story|reviewed|submitted) )?by:? {_NAME}(?: ?[,|(-][^\n]{{0,70}})?",
    rf"(?:author|byline|reporter|글|작성자|记者) ?: ?[^\n]{{2,40}}|{_REPORTER}",
    rf"(?:{_STAMP_WORDS})\W(?:on |at |by |in )?[^\n]{{0,30}}\d[^\n]{{0,30}}",
    r"(?:date|sent): [^\n]{0,30}\d:\d\d[^\n]{0,20}",
    r"(?:message-id|references|in-reply-to|received|return-path|path|xref|lines|mime-version|x-[\w-]+): [^\n]*",
    rf"from: [^\n]{{0,50}}{_ADDRESS}[^\n]{{0,50}}",
    rf"{_COUNTER}(?:\W{{1,4}}{_COUNTER})*",
    r"advertisement|sponsored(?: content)?|skip to (?:main )?content|back to top|print this (?:page|article)|광고",
    r"home(?: ?[|>/·»] ?[\w ]{2,25}){2,}|[^\n]{0,60}(?:privacy policy|terms of (?:use|service)) ?[|·][^\n]*",
    _SCANNER,
)
_BYLINE = re.compile(rf"\s*(?:{'|'.join(_BYLINES)})\s*", re.IGNORECASE)
_LINE = re.compile(rf"\W*+(?:{'|'.join(_LINES)})\W*", re.IGNORECASE)
_NOTICE = re.compile(rf"[\s<(\[*▶-]*+(?:{'|'.join(_NOTICES)})|\s*{_COUNTER}\W*$", re.IGNORECASE)
_SENTENCE_START = re.compile(r"\s(?:(?<=[.!?\"]\s)\s*|\s*(?=[<(\[©▶]|- ))")
_SIGNATURE = re.compile(
    r"\n(?:-- ?\r?\n|[-_=]{20,}\s+(?=[^\n]*\n?[^\n]*(?:mailing list|listinfo|unsubscribe|sponsor)))"
    r"|\n(?:(?:best|kind|warm) )?(?:regards|wishes|cheers|thanks),\s*\n[\w .'-]{2,30}\s*\Z",
    re.IGNORECASE,
)
_CUE_WORDS = """
    copyright reserved views viewed hits likes comments replies shares visitors downloads followers ago author byline
    reporter staff writer posted updated modified published retrieved accessed generated printed fetched sent subscribe
    unsubscribe newsletter reading click print share follow appeared reporting advertisement sponsored privacy regards
    wishes cheers scanned reminder repost breaking fwd fw rt reuters ap afp upi cnn bbc bloomberg xinhua yonhap news
    newswire listinfo outlook xref thanks
"""
_CUES = frozenset(_CUE_WORDS.encode().split())
_CUE_LINE = re.compile(r"\n(?:by[ :]|--[ \n]|page |source:|from:|date:|home )")
_WIDE_CUE = re.compile(
    r"기자|특파원|뉴스|일보|신문|조회|추천 ?수?\W*\d|댓글|저작권|무단|재배포|입력"
    r"|작성|등록일|수정|에서 보[냄낸냈]|출처|구독|제보|\n\[|광고\n"
    r"|记者|来源|版权|阅读|浏览|更新|发布|日电|©"
)
_NO_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_ONLY_A_STAMP = re.compile(rf"(?:\W*+(?:{_SCANNER}))++\W*", re.IGNORECASE)


def is_only_a_stamp(text: str) -> bool:
    """Whether a scanner's mark is all the text that a document has."""
    return bool(_ONLY_A_STAMP.fullmatch(text))


def _has_a_cue(text: str) -> bool:
    """A quick look at both ends for a word that such lines have."""
    tail = LONGEST_LINE * (3 if "\n" in text[-3 * LONGEST_LINE :] else 1)  # a longer last line is no footer
    ends = "\n" + (text if len(text) <= LONGEST_LINE + tail else text[:LONGEST_LINE] + text[-tail:]).lower()
    if not ends.isascii() and _WIDE_CUE.search(ends):
        return True
    if " more" in ends or " min read" in ends or "(c)" in ends or _CUE_LINE.search(ends):
        return True
    return not _CUES.isdisjoint(ends.encode("ascii", "replace").translate(_NO_PUNCTUATION).split())


def undressed(text: str) -> str:
    """A cleaned text without what stands around it.

    >>> undressed("By Ann Lee\\nThe ferry leaves the north pier at noon. © 2025 Harbour Post\\nViews: 31")
    'The ferry leaves the north pier at noon.'
    """
    if not _has_a_cue(text):
        return text
    body = text.strip()
    if (signature := _SIGNATURE.search(body, len(body) - MOST_LINES * 80)) and _is_signature(body, signature.start()):
        body = body[: signature.start()].rstrip()
    for _ in range(MOST_LINES):
        line, _, rest = body.partition("\n")
        if not (rest and _is_dress(line)):
            break
        body = rest.lstrip()
    for _ in range(MOST_LINES):
        rest, _, line = body.rpartition("\n")
        if not (rest and _is_dress(line)):
            break
        body = rest.rstrip()
    if byline := _BYLINE.match(body):
        body = body[byline.end() :]
    body = _without_last_notice(body)
    return body if len(body) < len(text.strip()) and size_of(body[: 4 * LEAST_BODY]) >= LEAST_BODY else text


def _is_signature(text: str, start: int) -> bool:
    return text.count("\n", start) <= MOST_LINES


def _is_dress(line: str) -> bool:
    if len(line) > LONGEST_LINE:
        return False
    return bool(_LINE.fullmatch(line) or _NOTICE.match(line) or _BYLINE.fullmatch(line))


def _without_last_notice(text: str) -> str:
    """A notice may follow the last sentence on its line."""
    last_line = max(text.rfind("\n"), len(text) - LONGEST_LINE, 0)
    for gap in _SENTENCE_START.finditer(text, last_line):
        if _NOTICE.match(text, gap.end()):
            return text[: gap.start()]
    return text
