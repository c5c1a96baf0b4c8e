"""Reads the differences between a text and its keeper.

A text is a copy only if its keeper says everything that it says, and nothing that changes it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from textsim.text.alignment import Change, unit_changes
from textsim.text.display import excerpt
from textsim.text.quotes import DropQuotes
from textsim.text.tokenizer import Tokenizer
from textsim.text.words import normalized_text, without_ignored
from textsim.verification.cleaning import cleaned
from textsim.verification.cuts import is_cut_from, shared_stretch
from textsim.verification.dress import is_only_a_stamp, undressed
from textsim.verification.edits import Edit, Part, Verdict
from textsim.verification.negation import negations_in
from textsim.verification.numbers import in_digits, values_in
from textsim.verification.punctuation import telling_signs
from textsim.verification.scans import is_scanning_noise
from textsim.verification.word_counts import WordCounts
from textsim.verification.wording import Wording, is_sign, size_of

Kind = Literal["number", "negation", "sign", "reply", "order", "word", "passage", "stamp"]
"""The gravest first."""
_RANKS: dict[str, int] = {kind: rank for rank, kind in enumerate(get_args(Kind))}
FACTS: tuple[Literal["number", "negation", "sign"], ...] = ("number", "negation", "sign")
"""The kinds that a paraphrase does not excuse."""

OWN_SHARE = 0.9
"""A text with a larger share of its own words is no reply."""
_IDLE_SIGNS = re.compile(r"[\s,]+|[.!~^]+(?![A-Za-z])")
_FORMULA_PART = re.compile(r"[\d(){}=<>&|-]")
_NOUNS = {"number": "a number", "sign": "a sign", "word": "a word", "passage": "a passage"}
_SIGN_OF_QUOTING = re.compile(r"\n[ \t]*+(?:\w{0,4}>|[|:] |[-_]{2}|From:|보낸)|(?:wrote|writes|작성):")
_QUOTED_MESSAGE = re.compile(r"-{2} ?(?:original message|원본 메[시일])|(?:wrote|writes|작성):\s*\n", re.IGNORECASE)


class Difference(NamedTuple):
    """Why a text is no copy of its keeper."""

    kind: Kind
    reason: str
    column: str = ""
    """Where it lies, in a row of several."""

    @property
    def rank(self) -> int:
        """0 for the gravest kind."""
        return _RANKS[self.kind]


def find_difference(text: str, keeper: str, counts: WordCounts) -> Difference | None:
    """The gravest thing that would be lost or changed if ``keeper`` stood in for ``text``; None for a copy.

    >>> counts = WordCounts()
    >>> find_difference("Take 50 mg daily.", "take 5 mg daily", counts).reason
    'a number changed: 50 mg, where the keeper has 5 mg'
    >>> find_difference("How do I reset my pasword?", "How do I reset my password?", counts) is None
    True
    """
    text, keeper = cleaned(text), cleaned(keeper)
    if is_only_a_stamp(text):
        return Difference("stamp", f"it has no text but a scanner's stamp: {excerpt(text, 60)}")
    if text == keeper or _bare(text) == _bare(keeper):
        return None
    bodies = undressed(text), undressed(keeper)
    difference, is_cut = _compare(*bodies, counts)
    if difference and bodies != (text, keeper) and _compare(text, keeper, counts) == (None, False):
        return None  # they have the same lines around them, but one has them wrapped in another way
    if is_cut and not difference and len(_QUOTED_MESSAGE.findall(keeper)) > len(_QUOTED_MESSAGE.findall(text)):
        return Difference("reply", f"the keeper quotes it, and has words of its own: {excerpt(bodies[1], 60)}")
    if is_cut or (difference and difference.kind in ("passage", "word")):
        return _between_replies(*bodies, counts) or difference
    return difference


def _bare(text: str) -> str:
    """The same for most short copies, which spares them the alignment."""
    return _IDLE_SIGNS.sub("", text).casefold() if len(text) < 500 and not _FORMULA_PART.search(text) else text


def _compare(text: str, keeper: str, counts: WordCounts) -> tuple[Difference | None, bool]:
    """The gravest difference, and whether the text stands for only a part of the keeper."""
    ours, theirs = Wording(text), Wording(keeper)
    changes = list(unit_changes(ours.keys, theirs.keys))
    if (stretch := shared_stretch(changes, ours, theirs)) and is_cut_from(ours, theirs, stretch):
        ours, theirs = stretch.of(ours, theirs)
        return _gravest(list(unit_changes(ours.keys, theirs.keys)), ours, theirs, counts), True
    return _gravest(changes, ours, theirs, counts), False


def _gravest(changes: list[Change], ours: Wording, theirs: Wording, counts: WordCounts) -> Difference | None:
    edits = [_edit(change, ours, theirs) for change in changes]
    judged = [(edit, verdict) for edit in edits if (verdict := edit.verdict(counts)) != "format"]
    substance = [(edit, verdict) for edit, verdict in judged if verdict != "typo"]
    if not substance or is_scanning_noise(judged, counts):
        return None
    edit, verdict = min(substance, key=lambda each: _RANKS[each[1]])
    if verdict != "sign" and len(ours) == len(theirs) and Counter(ours.keys) == Counter(theirs.keys):
        start = min(changes[0].a[0], changes[0].b[0])
        return Difference("order", f"the same words in another order: {ours.shown(start, changes[-1].a[1])}")
    return _described(edit, verdict)


def _edit(change: Change, ours: Wording, theirs: Wording) -> Edit:
    return Edit(Part(ours, *change.a), Part(theirs, *change.b))


def _described(edit: Edit, verdict: Verdict) -> Difference:
    assert verdict not in ("format", "typo")
    ours, theirs = edit
    if verdict == "number" and ours.words and theirs.words:
        ours, theirs = ours.with_unit(), theirs.with_unit()
    if verdict == "negation":
        negations = [(len(negations_in(part.written(1).casefold())), len(part.letters)) for part in edit]
        if not theirs.keys or (ours.keys and negations[0] > negations[1]):
            return Difference(verdict, f"a negation added: {ours.shown}")
        return Difference(verdict, f"a negation that only the keeper has: {theirs.shown}")
    noun = _NOUNS[verdict]
    if not (theirs.keys if verdict == "sign" else theirs.words):
        return Difference(verdict, f"{noun} that the keeper lacks: {ours.shown}")
    if not (ours.keys if verdict == "sign" else ours.words):
        return Difference(verdict, f"{noun} that only the keeper has: {theirs.shown}")
    return Difference(verdict, f"{noun} changed: {ours.shown}, where the keeper has {theirs.shown}")


def _between_replies(text: str, keeper: str, counts: WordCounts) -> Difference | None:
    """A reply holds all of the post that it quotes, yet is another message."""
    if not (_SIGN_OF_QUOTING.search(f"\n{text}") or _SIGN_OF_QUOTING.search(f"\n{keeper}")):
        return None
    ours, theirs = DropQuotes()(text), DropQuotes()(keeper)
    is_mostly_own = len(ours) > OWN_SHARE * len(text) and len(theirs) > OWN_SHARE * len(keeper)
    if is_mostly_own or not (size_of(ours) and size_of(theirs)) or _compare(ours, theirs, counts)[0] is None:
        return None
    if len(text) - len(ours) >= len(keeper) - len(theirs):
        return Difference("reply", f"words of its own, beside what it quotes: {excerpt(ours, 60)}")
    return Difference("reply", f"the keeper quotes it, and has words of its own: {excerpt(theirs, 60)}")


@dataclass(frozen=True)
class Verifier:
    """``find_difference`` under a run's settings."""

    counts: WordCounts
    tokenizer: Tokenizer | None = None
    """What it ignores or folds makes no difference."""
    paraphrases: bool = False
    """Whether other wording is allowed, so that only numbers, signs and negation count."""

    def __call__(self, text: str, keeper: str) -> Difference | None:
        text, keeper = as_compared(text, self.tokenizer), as_compared(keeper, self.tokenizer)
        return (changed_fact if self.paraphrases else find_difference)(text, keeper, self.counts)


def as_compared(text: str, tokenizer: Tokenizer | None) -> str:
    """A text without what the tokenizer ignores, and folded if it folds."""
    if tokenizer is None or not (tokenizer.fold or tokenizer.ignore):
        return text
    return (normalized_text if tokenizer.fold else without_ignored)(text, tokenizer)


def changed_fact(text: str, keeper: str, counts: WordCounts) -> Difference | None:
    """A number, a sign or a negation in which two texts disagree, however else they are worded.

    >>> counts = WordCounts()
    >>> changed_fact("The shop shuts at 5", "At five the store closes", counts) is None
    True
    >>> changed_fact("The shop shuts at 5", "At 6 the store closes", counts).reason
    'a number changed: 5, where the keeper has 6'
    """
    ours, theirs = Wording(undressed(cleaned(text))), Wording(undressed(cleaned(keeper)))
    for kind in FACTS:
        our_facts, their_facts = _facts(ours, kind), _facts(theirs, kind)
        if our_facts.keys() != their_facts.keys():
            only_ours = next((at for fact, at in our_facts.items() if fact not in their_facts), None)
            only_theirs = next((at for fact, at in their_facts.items() if fact not in our_facts), None)
            return _described(Edit(_unit_at(ours, only_ours), _unit_at(theirs, only_theirs)), kind)
    for change in unit_changes(ours.keys, theirs.keys):  # a unit or a prefix is a fact only in place of another
        edit = _edit(change, ours, theirs)
        if len(edit.ours.words) == len(edit.theirs.words) == 1 and (verdict := edit.verdict(counts)) in FACTS[:2]:
            return _described(edit, verdict)
    return None


def _facts(wording: Wording, kind: Kind) -> dict[str, int]:
    """The facts of one kind, each with a place at which it stands."""
    places = list(enumerate(wording.keys))
    if kind == "number":
        return {value: at for at, key in places if key != "one" for value in values_in(in_digits(key))}
    if kind == "sign":
        signs = [at for at, key in places if is_sign(key) and key not in "?:"]
        return {sign: at for at in signs for sign in telling_signs(wording, [at], strict=False)}
    if not negations_in(wording.text.casefold()):
        return {}
    return {"not": next((at for at, _ in places if negations_in(wording.written(at, at + 1).casefold())), 0)}


def _unit_at(wording: Wording, at: int | None) -> Part:
    return Part(wording, 0, 0) if at is None else Part(wording, at, at + 1)
