"""The public tokenizer: its settings, and the choice of splitter."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from numbers import Real
from typing import Any

from textsim.errors import InputError, InputTypeError, whole_number
from textsim.text import splitting
from textsim.text.characters import normalize

DEFAULT_NGRAMS = {"auto": 1, "words": 1, "chars": 3, "shingles": 3, "tags": 1, "kiwi": 1}

Splitter = Callable[[str], Iterable[str]]


@dataclass(frozen=True, init=False, repr=False)
class Tokenizer:
    """Turns a text into a list of tokens.

    ``kind`` is ``auto``, ``words``, ``chars``, ``shingles``, ``tags`` or ``kiwi``. ``ngram`` is a size or a
    ``(smallest, largest)`` range. ``stop_words`` is ``"english"`` or a list, ``stem`` a Snowball language such as
    ``"english"``, and ``aliases`` maps tags to the tags that they stand for.

    >>> Tokenizer()("Don’t ship C++ 3.14 회의록")
    ["don't", 'ship', 'c++', '3.14', '회', '의', '록', '회의', '의록']
    >>> Tokenizer("tags", aliases={"js": "JavaScript"})("#JS; Machine-Learning")
    ['javascript', 'machine learning']
    """

    kind: str
    ngram: tuple[int, int]
    stop_words: frozenset[str]
    stem: str | None
    aliases: dict[str, str]

    def __init__(
        self,
        kind: str = "auto",
        *,
        ngram: int | tuple[int, int] | None = None,
        stop_words: str | Iterable[str] | None = None,
        stem: str | bool | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(kind, str) or kind not in DEFAULT_NGRAMS:
            raise InputError(f"Unknown tokenizer {kind!r}. Choose from: {', '.join(DEFAULT_NGRAMS)}.")
        vars(self).update(
            kind=kind,
            ngram=_ngram_range(DEFAULT_NGRAMS[kind] if ngram is None else ngram),
            stop_words=frozenset(map(_tag if kind == "tags" else normalize, _stop_list(stop_words))),
            stem="english" if stem is True else stem or None,
            aliases=_resolved({} if aliases is None else aliases),
        )
        if kind == "tags" and (self.ngram != (1, 1) or self.stem):
            raise InputError("Each tag is one whole token, so 'tags' takes neither ngram nor stem.")
        if kind != "tags" and self.aliases:
            raise InputError("aliases apply to tags. Use Tokenizer('tags', aliases=...).")
        if self.stem:
            _stemmer(str(self.stem))

    def __call__(self, text: str | Iterable[str]) -> list[str]:
        """The tokens of a text; ``tags`` also takes a list of tags."""
        if self.kind == "tags" and isinstance(text, Iterable) and not isinstance(text, bytes):
            tags = map(_tag, splitting.split_tags(normalize(text)) if isinstance(text, str) else text)
            return [name for tag in tags if tag and (name := self.aliases.get(tag, tag)) not in self.stop_words]
        if not isinstance(text, str):
            raise InputTypeError(f"A tokenizer takes one text (str), not {type(text).__name__}.")
        text = normalize(text)
        if self.kind == "kiwi":
            runs = splitting.content_morphemes(text)
        else:
            runs = splitting.find_runs(text, split_unspaced=self.kind != "words")
        if self.stop_words:
            runs = [run for run in runs if run[0] not in self.stop_words]
        if self.stem:
            stem = _stemmer(self.stem)
            runs = [(run if unspaced else stem(run), unspaced) for run, unspaced in runs]
        sizes = range(self.ngram[0], self.ngram[1] + 1)
        if self.kind == "chars":
            return splitting.character_grams(runs, sizes)
        return splitting.word_grams(runs, sizes, shingles=self.kind == "shingles")

    def __hash__(self) -> int:
        return hash((self.kind, self.ngram, self.stop_words, self.stem))

    def __repr__(self) -> str:
        defaults = settings_of(Tokenizer(self.kind))
        changed = [f"{name}={value!r}" for name, value in settings_of(self).items() if value != defaults[name]]
        return f"Tokenizer({', '.join([repr(self.kind), *changed])})"


def as_tokenizer(tokenizer: str | Splitter) -> Splitter:
    """The callable that a ``tokenizer=`` option stands for."""
    return tokenizer if callable(tokenizer) else Tokenizer(tokenizer)


def settings_of(tokenizer: Splitter) -> dict[str, Any]:
    """JSON-ready keywords with which ``Tokenizer`` builds the same tokenizer again."""
    if type(tokenizer) is not Tokenizer:
        raise InputError("A function cannot be stored in a file. Use a Tokenizer, or pass ready tokens.")
    return asdict(tokenizer) | {"stop_words": sorted(tokenizer.stop_words)}


def is_missing(item: object) -> bool:
    """Whether a value is None, NaN or one of pandas's own blanks."""
    return item is None or (isinstance(item, Real) and item != item) or type(item).__name__ in ("NAType", "NaTType")


def _tag(tag: object) -> str:
    return "" if is_missing(tag) else splitting.clean_tag(normalize(str(tag)))


def _ngram_range(ngram: Any) -> tuple[int, int]:
    smallest, largest = ngram if isinstance(ngram, tuple | list) and len(ngram) == 2 else (ngram, ngram)
    smallest = whole_number("ngram", smallest)
    return smallest, whole_number("The end of the ngram range", largest, least=smallest)


def _stop_list(stop_words: str | Iterable[str] | None) -> list[str]:
    if stop_words is None:
        return []
    if isinstance(stop_words, str) and stop_words == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return list(ENGLISH_STOP_WORDS)
    if isinstance(stop_words, str) or not isinstance(stop_words, Iterable):
        raise InputError(f"stop_words must be 'english' or a list of words, not {stop_words!r}.")
    return list(map(str, stop_words))


def _resolved(aliases: Mapping[str, str]) -> dict[str, str]:
    """Clean both sides, and follow chains (ecmascript to js to javascript) to their end."""
    if not isinstance(aliases, Mapping) or not all(isinstance(tag, str) for item in aliases.items() for tag in item):
        raise InputTypeError("aliases must map each tag to one tag, as in {'js': 'javascript'}.")
    steps = {_tag(alias): _tag(tag) for alias, tag in aliases.items() if _tag(alias) != _tag(tag)}
    ends = {}
    for alias, tag in steps.items():
        seen = {alias}
        while tag in steps:
            if tag in seen:
                raise InputError(f"The aliases of {alias!r} go round in a circle. Point them all to one tag.")
            seen.add(tag)
            tag = steps[tag]
        ends[alias] = tag
    return ends


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer

    if language not in SnowballStemmer.languages:
        raise InputError(f"No stemmer for {language!r}. Choose from: {', '.join(SnowballStemmer.languages)}.")
    stem = SnowballStemmer(language).stem
    return lru_cache(maxsize=1 << 20)(lambda word: stem(word) or word)
