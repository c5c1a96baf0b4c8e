"""``find_aliases``: from the tags in use to the spelling that each variant should give way to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from numbers import Real

from textsim.aliases.clues import Clue, Spellings
from textsim.aliases.forms import Form
from textsim.aliases.grouping import Meanings, joining_clues
from textsim.errors import InputTypeError
from textsim.runtime.work import Progress
from textsim.search.floors import check_threshold
from textsim.settings import CollectionLike, ModelChoice, Settings, takes_settings
from textsim.text.tags import split_tags
from textsim.text.tokenizer import Tokenizer
from textsim.values.scripts import without_mojibake
from textsim.vectors.collection import Vectors, read_collection
from textsim.vectors.meanings import meaning_vectors

USUAL_THRESHOLD = 0.6
SAME_TAG = "letter case or separators"


class Aliases(dict[str, str]):
    """Each variant and the spelling that stays. ``reasons`` has, for each variant, the kind of clue that found it.

    >>> find_aliases(["kubernetes", "kubernetes", "k8s"]).reasons
    {'k8s': 'numeronym'}
    """

    def __init__(self) -> None:
        super().__init__()
        self.reasons: dict[str, str] = {}


@takes_settings
def find_aliases(
    tags: CollectionLike,
    *,
    model: ModelChoice | None = None,
    threshold: float | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Aliases:
    """The tags that are other names for a commoner one, as a dict for ``Tokenizer("tags", aliases=...)``.

    Tags that differ in a number or a sign stay apart: C, C++ and C#, or python2 and python3. Read the result before
    you rely on it, above all with a model, which also joins a narrow tag to its broad one.

    Args:
        tags: Every use of a tag, so that the commonest spelling can stay: as single tags, or as each document's list
            or delimited text. A mapping from tags to their counts serves too.
        model: A sentence model, to find aliases by meaning too: a name on the Hugging Face Hub, a folder, or any object
            with ``encode``.
        threshold: The least strength of evidence, above 0 and at most 1; 0.6 if left out. Without a model, 1 joins
            only what differs in case and spacing.
        n_jobs, progress: Shared settings.

    >>> find_aliases([["kubernetes", "C"], ["k8s", "C++"], ["kubernetes", "node.js"], ["NodeJS", "node.js"]])
    {'k8s': 'kubernetes', 'NodeJS': 'node.js'}
    """
    settings = Settings.among(locals(), "dedup")
    floor = check_threshold(USUAL_THRESHOLD if threshold is None else threshold)
    uses = count_tags(tags)
    spellings_of = _by_cleaned_tag(uses)
    forms, spellings = list(map(Form, spellings_of)), list(spellings_of.values())

    clues = Spellings(forms, [sum(map(uses.__getitem__, each)) for each in spellings]).clues()
    meanings = None if model is None else Meanings(meaning_vectors(list(spellings_of), settings), settings.work)
    return _as_aliases(joining_clues(forms, clues, meanings, floor), spellings, uses)


def count_tags(tags: CollectionLike) -> Mapping[str, float]:
    """How often each spelling is used, in order of first sight."""
    if isinstance(tags, Mapping):
        if not all(isinstance(tag, str) and isinstance(uses, Real) and float(uses) > 0 for tag, uses in tags.items()):
            raise InputTypeError("tags is a mapping, so it must give each tag a count above 0. Or pass its .values().")
        return tags
    docs = read_collection(tags, "tags")
    if isinstance(docs, Vectors):
        raise InputTypeError("tags holds numbers. Pass tags as texts, or lists of them.")
    used = (tag for doc in docs for tag in (split_tags(doc) if isinstance(doc, str) else doc))
    return Counter(str(tag).strip() for tag in used)


def _by_cleaned_tag(uses: Mapping[str, float]) -> dict[str, list[str]]:
    """The spellings that the tag comparison already takes for one."""
    clean = Tokenizer("tags")
    spellings: dict[str, list[str]] = {}
    for spelling in uses:
        for tag in clean([without_mojibake(spelling)]):
            spellings.setdefault(tag, []).append(spelling)
    return spellings


def _as_aliases(joining: list[Clue], spellings: Sequence[list[str]], uses: Mapping[str, float]) -> Aliases:
    """In each group the commonest spelling stays; of equals, the one that most others derive from, then the first."""
    from scipy.cluster.hierarchy import DisjointSet

    groups = DisjointSet(range(len(spellings)))
    reasons: dict[int, str] = {}
    derived: Counter[int] = Counter()
    for clue in joining:
        groups.merge(clue.variant, clue.source)
        derived[clue.source] += 1
        derived[clue.variant] -= 1
        for tag in (clue.variant, clue.source):
            reasons.setdefault(tag, clue.reason)

    aliases = Aliases()
    for group in groups.subsets():
        tag_of = {spelling: tag for tag in sorted(group) for spelling in spellings[tag]}
        standing = {spelling: (uses[spelling], derived[tag]) for spelling, tag in tag_of.items()}
        keeper = max(standing, key=standing.__getitem__)
        for spelling, tag in tag_of.items():
            if spelling != keeper:
                aliases[spelling] = keeper
                aliases.reasons[spelling] = SAME_TAG if tag == tag_of[keeper] else reasons[tag]
    return aliases
