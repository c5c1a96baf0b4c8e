"""The ways in which a tag is cut short, and the words that can be added to it without changing its subject."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import combinations

from textsim.aliases.forms import Form

SMALL_WORDS = frozenset({"a", "and", "as", "at", "de", "for", "in", "of", "on", "the", "to"})
FILLERS = frozenset({
    "api", "app", "application", "cli", "client", "cms", "engine", "framework", "game", "ide", "js", "lang", "language",
    "lib", "library", "org", "os", "package", "platform", "plugin", "protocol", "sdk", "software", "spec",
    "specification", "stack", "theme", "tool", "toolkit",
    "algorithm", "based", "blockchain", "core", "css", "db", "dev", "developer", "ecosystem", "foundation", "io",
    "linux", "module", "official", "py", "rs", "언어", "프레임워크", "라이브러리",
})  # fmt: skip
"""Words that say what kind of thing a name stands for, and so add little to the name."""
FILLERS_OF_NAMES = FILLERS | {
    "development", "programming", "project", "editor", "service", "community", "format", "standard", "database",
    "network", "system", "server", "gui", "video", "python", "java", "rust", "go", "golang", "ruby", "php", "node",
}  # fmt: skip
"""These add little to a proper name, and much to a common word: Rust programming, but dynamic programming."""
LEADING_FILLERS = frozenset({"adobe", "apache", "gnu", "microsoft", "mozilla", "ms", "the"})
LEADING_FILLERS_OF_NAMES = LEADING_FILLERS | {"python", "go", "node", "google", "amazon", "aws"}
GLUED_FILLERS = ("js", "lang", "app", "hq", "db", "io", "mc", "py", "ml")
_LEADS = {(word,) for word in LEADING_FILLERS_OF_NAMES}
_ENDING = re.compile("(?:ic|al|ive|less|ile|ble|ing|ion|ed|ry|ty|gy|ce|ent|ar|ous|ess|um|re|er)$|^.{1,3}$")
CLIPPINGS = {
    "admin": "administration", "algo": "algorithm", "app": "application", "auth": "authentication",
    "config": "configuration", "db": "database", "dev": "development", "doc": "documentation", "env": "environment",
    "img": "image", "info": "information", "js": "javascript", "lang": "language", "lib": "library",
    "math": "mathematic", "mgmt": "management", "py": "python", "regex": "regularexpression", "repo": "repository",
    "stat": "statistic", "sync": "synchronization", "tech": "technology", "ts": "typescript", "util": "utility",
    "viz": "visualization",
}  # fmt: skip
"""Each with the stem of its full word."""


def common_words_of(forms: Sequence[Form]) -> set[str]:
    """The words that are unlikely to be proper names: those that another word qualifies, or with an English ending."""
    qualified = {stem for form in forms if form.stems[:1] not in _LEADS for stem in form.stems[1:]}
    return qualified | {form.stems[0] for form in forms if form.stems and _ENDING.search(form.stems[0])}


def names_within(form: Form, common_words: Set[str]) -> Iterator[tuple[Sequence[str], float, str]]:
    """Each part of a tag that may be the name which it extends, with the clue's strength and reason."""
    stems = form.stems
    for start, stop in combinations(range(len(stems) + 1), 2):
        added = stems[:start] + stems[stop:]
        is_proper = stop - start == 1 and stems[start] not in common_words
        leading, trailing = (LEADING_FILLERS_OF_NAMES, FILLERS_OF_NAMES) if is_proper else (LEADING_FILLERS, FILLERS)
        if added and leading.issuperset(stems[:start]) and trailing.issuperset(stems[stop:]):
            yield stems[start:stop], 0.75, "filler word"
        elif 0 < len(added) <= 2:
            leads = start == 0 or stop - start > 1  # in "qr code", the name is not "code"
            yield stems[start:stop], 0.4 if leads else 0.2, "longer name"
    for filler in GLUED_FILLERS:
        if len(name := form.letters.removesuffix(filler)) > 1 and name != form.letters:
            yield [name], 0.7, "filler word"
    if len(stems) == 1 and form.letters.startswith("lib") and len(form.letters) > 6:
        yield [form.letters.removeprefix("lib")], 0.7, "filler word"
    if len(stems) == 1:
        yield from (([form.letters[:length]], 0.25, "longer name") for length in range(4, len(form.letters) - 1))


def acronyms_of(form: Form) -> set[str]:
    """The initials of a tag's words, with its small words and without. Numbers stay whole."""
    choices = (form.words, [word for word in form.words if word not in SMALL_WORDS])
    usable = (words for words in choices if sum(map(str.isalpha, words)) > 1)
    return {"".join(word if word.isdigit() else word[0] for word in words) for words in usable}


def contractions_of(form: Form) -> set[str]:
    """The starts of two words run together, as infosec; or initials and a last word, as gdrive and ut-arlington."""
    words = [word for word in form.words if word not in SMALL_WORDS]
    if len(words) < 2 or form.marks:
        return set()
    contractions = (
        {"".join(word[0] for word in words[:-1]) + words[-1]} if len(words[-1]) > 2 + (len(words) == 2) else set()
    )
    if len(form.words) == 2:
        heads, tails = ([word[:length] for length in range(3, len(word) + 1)] for word in words)
        contractions |= {head + tail for head in heads for tail in tails}
    return contractions - {form.letters}


def unclipped(form: Form) -> str:
    """A tag's stems run together, with each clipped word in full."""
    return "".join(CLIPPINGS.get(stem, stem) for stem in form.stems)
