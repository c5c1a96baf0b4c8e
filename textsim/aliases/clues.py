"""What the spelling of two tags says about their being one. Each clue is found by look-up, never by trying all pairs.

A clue's strength, from 0 to 1, says how far it can be trusted. The strengths were set on half of GitHub's topics.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from textsim.aliases.forms import Form, stem
from textsim.aliases.loanwords import consonant_key, hangul_letters, is_borrowed_from, is_loanword, loanword_key
from textsim.aliases.short_forms import (
    FILLERS,
    SMALL_WORDS,
    acronyms_of,
    common_words_of,
    contractions_of,
    names_within,
    unclipped,
)
from textsim.text.stemming import stemmer
from textsim.text.tokenizer import DEFAULT_RULES
from textsim.values.scripts import plain_letters, romanised, sound_of

OFTEN = 5
"""The fewest uses that show a tag to be established."""
LONGEST_TAG = 60
"""A longer one is a sentence, and its variants would take long to list."""
_OTHER_SCRIPT = regex.compile(r"[^\p{Latin}\p{N}\p{M}]")
_NUMERONYM = regex.compile(r"(\p{L})(\d{1,2})(\p{L})")


class Clue(NamedTuple):
    """Evidence that a ``variant`` is another name for a ``source``. Both are positions in the list of forms."""

    variant: int
    source: int
    strength: float
    reason: str


class Spellings:
    """Distinct tags, with how often each is used, to be looked up by their letters."""

    def __init__(self, forms: Sequence[Form], uses: Sequence[float]) -> None:
        self.forms, self.uses = forms, uses
        self._by_letters: defaultdict[str, list[int]] = defaultdict(list)
        for at, form in self.usable():
            for letters in {form.letters, "".join(form.stems), stem(form.letters)}:
                self._by_letters[letters].append(at)

    def usable(self) -> Iterator[tuple[int, Form]]:
        """The tags that have words, and not too many."""
        return ((at, form) for at, form in enumerate(self.forms) if 0 < len(form.letters) <= LONGEST_TAG)

    def find(self, words: Iterable[str]) -> list[int]:
        """The tags that are these words, however spaced, in the singular or plural."""
        return self._by_letters.get("".join(words), [])

    def clues(self) -> list[Clue]:
        """Every clue. Those that explain a tag's numbers or signs first give it the marks of its source."""
        explaining = [*self._spoken_signs(), *self._numeronyms(), *self._only_versions()]
        for clue in explaining:
            marks = self.forms[clue.source].marks
            for same in self._with_same_marks(clue.variant, self.find(self.forms[clue.variant].words)):
                self.forms[same].marks = marks
        finders = (
            self._respellings,
            self._transliterations,
            self._loanwords,
            self._typos,
            self._acronyms,
            self._contractions,
            self._derivations,
            self._extensions,
        )
        others = [clue for find in finders for clue in find()]
        return [clue for clue in (*explaining, *others) if self._with_same_marks(clue.variant, [clue.source])]

    def _with_same_marks(self, at: int, others: Iterable[int]) -> list[int]:
        return [other for other in others if self.forms[other].marks == self.forms[at].marks]

    def _grouped(self, key: Callable[[Form], object]) -> Iterator[tuple[int, int]]:
        """Each tag with the first one that has the same key and marks."""
        firsts: dict[object, int] = {}
        for at, form in self.usable():
            if (first := firsts.setdefault((key(form), form.marks), at)) != at:
                yield at, first

    def _respellings(self) -> Iterator[Clue]:
        keys: list[tuple[Callable[[Form], object], float, str]] = [
            (lambda form: form.letters, 1.0, "spacing"),
            (lambda form: "".join(form.stems), 0.95, "plural or spelling"),
            (lambda form: stem(form.letters), 0.95, "plural or spelling"),
            (lambda form: plain_letters(form.letters), 0.9, "accents or script"),
            (unclipped, 0.8, "clipped word"),
            (_in_any_order, 0.8, "word order"),
        ]
        for key, strength, reason in keys:
            yield from (Clue(*pair, strength, reason) for pair in self._grouped(key))

    def _transliterations(self) -> Iterator[Clue]:
        """서울 is seoul, and москва moskva. A short word in Latin letters may fit by chance."""
        originals = [(at, romanised(form.letters)) for at, form in self.usable() if _OTHER_SCRIPT.search(form.letters)]
        by_sound = defaultdict(list)
        for at, form in self.usable() if originals else ():
            if form.letters.isascii() and len(form.letters) > 4:
                by_sound[sound_of(form.letters)].append(at)
        for at, latin in originals:
            yield from self._unless_ambiguous(at, by_sound[sound_of(latin.replace("'", ""))], 0.75, "romanisation")

    def _loanwords(self) -> Iterator[Clue]:
        """파이썬 is 파이선, and python."""
        for pair in self._grouped(lambda form: loanword_key(form.letters)):
            words = [self.forms[at].letters for at in pair]
            if sum(map(is_loanword, words)) >= (1 if len(words[0]) > 2 else 2):  # 근대 is not 근데
                yield Clue(*pair, 0.8, "loanword spelling")
        korean = [(at, form.letters) for at, form in self.usable() if hangul_letters(form.letters)]
        by_consonants = defaultdict(list)
        for at, form in self.usable() if korean else ():
            if form.letters.isascii() and not form.marks:
                by_consonants[consonant_key(form.letters)].append(at)
        for at, word in korean:
            candidates = by_consonants[consonant_key(word)]
            sources = [other for other in candidates if is_borrowed_from(word, self.forms[other].letters)]
            yield from self._unless_ambiguous(at, sources, 0.75, "loanword")

    def _spoken_signs(self) -> Iterator[Clue]:
        for at, form in self.usable():
            for letters in form.spoken():
                unsigned = (other for other in self.find([letters]) if not self.forms[other].signs)
                yield from (Clue(other, at, 0.95, "sign spelt out") for other in unsigned)

    def _numeronyms(self) -> Iterator[Clue]:
        """k8s is a k, eight letters and an s."""
        words = defaultdict(list)
        for at, form in self.usable():
            if len(form.words) == 1 and len(word := form.letters) > 6 and not form.marks:
                words[f"{word[0]}{len(word) - 2}{word[-1]}"].append(at)
        for at, form in self.usable():
            if _NUMERONYM.fullmatch(form.tag):
                yield from self._unless_ambiguous(at, words[form.tag], 0.9, "numeronym")

    def _only_versions(self) -> Iterator[Clue]:
        """html5 is html if no other version of it is in use."""
        versions = defaultdict(list)
        for at, form in self.usable():
            if form.words[-1].isdigit() and not form.signs:
                name = regex.sub(r"\P{L}+$", "", form.letters)
                versions[name].append(at)
        for name, numbered in versions.items():
            if len(name) > 2 and len({self.forms[at].marks for at in numbered}) == 1:
                bare = [at for at in self.find([name]) if not self.forms[at].marks]
                yield from (Clue(numbered[0], at, 0.7, "only version") for at in bare[:1])

    def _typos(self) -> Iterator[Clue]:
        """One slip inside a long word. A wrong letter is left alone: nextjs is not nuxtjs, nor micro macro."""
        for at, form in self.usable():
            letters = form.letters
            for place, word_length in _inside_long_words(form):
                before, letter, after = letters[:place], letters[place], letters[place + 1 :]
                if letter != after[0]:
                    swapped = self.find([before, after[0], letter, after[1:]])
                    yield from (Clue(at, other, 0.8, "typo") for other in swapped)
                for other in self.find([before, after]):
                    rare, common = sorted((at, other), key=self.uses.__getitem__)
                    is_likely = word_length > 9 or self.uses[common] >= 10 * self.uses[rare]
                    yield Clue(rare, common, 0.8 if is_likely else 0.4, "typo")

    def _acronyms(self) -> Iterator[Clue]:
        spelt_out = defaultdict(list)
        for at, form in self.usable():
            for acronym in acronyms_of(form):
                spelt_out[acronym].append(at)
        for acronym, sources in spelt_out.items():
            strength = 0.85 if sum(map(str.isalpha, acronym)) > 2 else 0.4
            for at in self.find([acronym]):
                if self.forms[at].letters == acronym:
                    yield from self._unless_ambiguous(at, self._with_same_marks(at, sources), strength, "acronym")

    def _contractions(self) -> Iterator[Clue]:
        spelt_out = defaultdict(list)
        for at, form in self.usable():
            for short in sorted(contractions_of(form)):
                for variant in self.find([short]):
                    if self.forms[variant].letters == short and len(self.forms[variant].words) < len(form.words):
                        spelt_out[variant].append(at)
        for variant, sources in spelt_out.items():
            yield from self._unless_ambiguous(variant, sources, 0.7, "contraction")

    def _derivations(self) -> Iterator[Clue]:
        """Fine-tune is fine-tuning, but a single word may have drifted, as marketing has from market."""
        root = stemmer("english", DEFAULT_RULES)
        for at, first in self._grouped(lambda form: "".join(map(root, form.words))):
            is_sure = len(self.forms[at].words) > 1 or all(
                "iz" in self.forms[each].stems[0][5:] for each in (at, first)
            )
            yield Clue(at, first, 0.7 if is_sure else 0.45, "word form")

    def _extensions(self) -> Iterator[Clue]:
        """A tag that is another with more words, as rust-lang is. The less those words say, the stronger the clue."""
        common_words = common_words_of(self.forms)
        for at, form in self.usable():
            clues = [
                Clue(at, source, strength / 2 if self._stands_alone(at, source) else strength, reason)
                for name, strength, reason in names_within(form, common_words)
                for source in self._with_same_marks(at, self.find(name))[:1]
                if not FILLERS.issuperset(self.forms[source].stems)
            ]
            if clues:
                yield max(clues, key=lambda clue: (clue.strength, len(self.forms[clue.source].letters)))

    def _stands_alone(self, longer: int, name: int) -> bool:
        """Whether the longer tag is used so much that it is likely a topic of its own, as react-native is."""
        return self.uses[longer] >= max(OFTEN, self.uses[name] / 10)

    def _unless_ambiguous(self, short: int, sources: list[int], strength: float, reason: str) -> Iterator[Clue]:
        """A short form that fits several tags is a weak clue to each, unless one is used far more than the rest."""
        uses: defaultdict[str, float] = defaultdict(float)
        for source in sources:
            uses["".join(self.forms[source].stems)] += self.uses[source]
        for source in sources:
            share = uses["".join(self.forms[source].stems)] / sum(uses.values())
            yield Clue(short, source, strength * share, reason)


def _inside_long_words(form: Form) -> Iterator[tuple[int, int]]:
    """Each place in a tag's letters that is inside a long word of the Latin alphabet, and that word's length."""
    start = 0
    for word in form.words:
        if len(word) >= 6 and word.isascii() and word.isalpha():
            yield from ((start + place, len(word)) for place in range(1, len(word) - 1))
        start += len(word)


def _in_any_order(form: Form) -> object:
    """With a small word the order has a meaning: text to speech is not speech to text."""
    return form.stems if SMALL_WORDS.intersection(form.stems) or form.marks else tuple(sorted(form.stems))
