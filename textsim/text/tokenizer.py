"""The public tokenizer: its settings, and the choice of splitter."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy, deepcopy
from dataclasses import dataclass, fields
from functools import partial
from numbers import Integral, Real
from typing import Any, Literal, Protocol, Self, get_args

from textsim.errors import InputError, InputTypeError, whole_number
from textsim.settings import HasTokenize
from textsim.text import earlier_rules, splitting, stemming, tags
from textsim.text.ignoring import IGNORING, Ignorable
from textsim.text.morphemes import content_morphemes
from textsim.text.preparing import Preparation, preparation
from textsim.text.rewriting import rewritten

Kind = Literal["auto", "words", "chars", "shingles", "tags", "kiwi"]
Rules = Literal[1, 2, 3]
Splitter = Callable[[str], Iterable[str]]


class HasStem(Protocol):
    """A stemmer as NLTK has them."""

    def stem(self, word: str, /) -> str: ...


DEFAULT_NGRAMS = {"auto": 1, "words": 1, "chars": 3, "shingles": 3, "tags": 1, "kiwi": 1}
DEFAULT_RULES: Rules = 2
_PICKLE_VERSION = 2


@dataclass(frozen=True, init=False, repr=False)
class Tokenizer:
    """Turns a text into a list of tokens.

    Args:
        kind: ``auto`` gives words, and in an unspaced script characters and their pairs. ``words`` trusts the spacing
            of every script. ``chars`` gives n-grams of characters, ``shingles`` runs of words, ``tags`` whole tags, and
            ``kiwi`` Korean morphemes.
        ngram: A size or a ``(smallest, largest)`` range: of characters for ``chars``, and otherwise of words.
        stop_words: ``"english"``, or the words to leave out.
        stem: A Snowball language such as ``"english"``, one of NLTK's stemmers, or a function from a word to its stem.
        aliases: For ``tags``, each alias and the tag that it stands for.
        fold: Whether to make the spellings of one name equal, as ``Muñoz`` and ``Munoz``, or ``K.L.T.`` and ``KLT``.
        ignore: The parts of a text to leave out: any of ``"markup"``, ``"links"`` and ``"quotes"``.
        rules: The version of the token rules, for the tokens of an earlier release. If left out, the newest (2, and
            3 for ``kiwi``), or those of the stored index that this tokenizer opens.

    >>> Tokenizer()("Don’t ship C++ 3.14 회의록")
    ["don't", 'ship', 'c++', '3.14', '회', '의', '록', '회의', '의록']
    >>> Tokenizer(fold=True, ignore="markup")("<b>Café</b> node-js: -1,5 €")
    ['cafe', 'nodejs', '-1.5', '€']
    >>> Tokenizer("tags", aliases={"js": "JavaScript"})("#JS; Machine-Learning")
    ['javascript', 'machine learning']
    """

    kind: Kind
    ngram: tuple[int, int]
    stop_words: frozenset[str]
    stem: stemming.Stem | None
    aliases: dict[str, str]
    fold: bool
    ignore: tuple[Ignorable, ...]
    rules: Rules

    def __init__(
        self,
        kind: Kind | str = "auto",
        *,
        ngram: int | tuple[int, int] | None = None,
        stop_words: Literal["english"] | Iterable[str] | None = None,
        stem: stemming.Stem | HasStem | bool | None = None,
        aliases: Mapping[str, str] | None = None,
        fold: bool = False,
        ignore: Ignorable | Iterable[Ignorable] | None = (),
        rules: Rules | None = None,
    ) -> None:
        if not isinstance(kind, str) or kind not in DEFAULT_NGRAMS:
            raise InputError(f"Unknown tokenizer {kind!r}. Choose from: {', '.join(DEFAULT_NGRAMS)}.")
        if fold not in (True, False):
            raise InputTypeError(f"fold must be True or False, not {fold!r}.")
        vars(self).update(
            kind=kind,
            ngram=_ngram_range(DEFAULT_NGRAMS[kind] if ngram is None else ngram),
            stem="english" if stem is True else getattr(stem, "stem", stem) or None,
            fold=bool(fold),
            ignore=_ignored_kinds(ignore),
            rules=_checked_rules(rules, kind),
        )
        stop_list, aliases = _stop_list(stop_words), {} if aliases is None else aliases
        vars(self).update(
            stop_words=frozenset(map(partial(_tag if kind == "tags" else _word, self), stop_list)),
            aliases=tags.resolve_aliases(aliases, partial(_tag, self)),
            # These depend on the other settings, so a change to those must start from what was given.
            _given={"ngram": ngram and self.ngram, "stop_words": stop_list, "aliases": dict(aliases), "rules": rules},
        )
        if kind == "tags" and (self.ngram != (1, 1) or self.stem):
            raise InputError("Each tag is one whole token, so 'tags' takes neither ngram nor stem.")
        if kind != "tags" and self.aliases:
            raise InputError("aliases apply to tags. Use Tokenizer('tags', aliases=...).")
        if self.stem and not callable(self.stem):
            stemming.check_language(self.stem, self.rules)

    def __call__(self, text: str | Iterable[str]) -> list[str]:
        """The tokens of a text.

        Args:
            text: One text. ``tags`` also takes a list of tags.
        """
        if self.kind == "tags" and isinstance(text, Iterable) and not isinstance(text, bytes):
            return named_tags(_given_tags(text, preparation_of(self)), self)
        if not isinstance(text, str):
            raise InputTypeError(f"A tokenizer takes one text (str), not {type(text).__name__}.")
        text = rewritten(text, preparation_of(self).steps)
        if self.kind == "kiwi":
            runs = [(morpheme.text, False) for morpheme in content_morphemes(text, self.rules)]
        else:
            runs = splitting.find_runs(text, self.kind != "words", self.rules)
        if self.stop_words:
            runs = [run for run in runs if run[0] not in self.stop_words]
        if self.stem:
            stem = stemming.stemmer(self.stem, self.rules)
            runs = [(run if unspaced else stem(run), unspaced) for run, unspaced in runs]
        sizes = range(self.ngram[0], self.ngram[1] + 1)
        if self.kind == "chars":
            return splitting.character_grams(splitting.with_jamo(runs) if self.fold else runs, sizes)
        return splitting.word_grams(runs, sizes, shingles=self.kind == "shingles")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name, as scikit-learn asks for them.

        Args:
            deep: Has no effect, since no setting has settings of its own.

        >>> Tokenizer("chars").get_params()["ngram"]
        (3, 3)
        """
        return {field.name: copy(getattr(self, field.name)) for field in fields(Tokenizer)}

    def set_params(self, **params: Any) -> Self:
        """Change some settings in place, as scikit-learn's searches do. Fitted models and indexes keep their own copy.

        Args:
            **params: Any of the constructor's arguments.

        >>> Tokenizer().set_params(ngram=2)("plum jam tart")
        ['plum jam', 'jam tart']
        """
        current = self.get_params() | vars(self)["_given"]
        if unknown := sorted(params.keys() - current.keys()):
            raise InputError(f"A Tokenizer has no setting {unknown[0]!r}. Choose from: {', '.join(current)}.")
        vars(self).update(vars(Tokenizer(**current | params)))
        return self

    def __sklearn_clone__(self) -> Self:
        return deepcopy(self)

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        """No plain dict, so that a release that knows no rules refuses the pickle, and does not misread it."""
        return _PICKLE_VERSION, vars(self)

    def __setstate__(self, state: tuple[int, dict[str, Any]] | dict[str, Any]) -> None:
        settings = state if isinstance(state, dict) else state[1]
        vars(self).update({"_given": {}} | earlier_rules.complete_settings(settings))

    def __hash__(self) -> int:
        return hash((self.kind, self.ngram, self.stop_words, self.stem, self.fold, self.ignore, self.rules))

    def __repr__(self) -> str:
        defaults, settings = _settings(Tokenizer(self.kind)), _settings(self)
        changed = [f"{name}={value!r}" for name, value in settings.items() if value != defaults[name]]
        return f"Tokenizer({', '.join([repr(self.kind), *changed])})"


def preparation_of(tokenizer: Tokenizer) -> Preparation:
    """The steps that a tokenizer takes before it splits a text."""
    return preparation(tokenizer.rules, tokenizer.fold, tokenizer.ignore)


def named_tags(given: Iterable[object], tokenizer: Tokenizer) -> list[str]:
    """Some tags as a tokenizer names them: cleaned, with aliases followed, and without stop words."""
    cleaned = (_tag(tokenizer, tag) for tag in given)
    names = (tokenizer.aliases.get(tag, tag) for tag in cleaned if tag)
    return [name for name in names if name not in tokenizer.stop_words]


def as_tokenizer(tokenizer: str | Splitter | HasTokenize) -> Splitter:
    """The callable that a ``tokenizer=`` option stands for. A ``Tokenizer`` is copied, as its owner may change it."""
    if isinstance(tokenizer, Tokenizer):
        return copy(tokenizer)
    if hasattr(tokenizer, "tokenize"):
        return tokenizer.tokenize
    return tokenizer if callable(tokenizer) else Tokenizer(tokenizer)


def settings_of(tokenizer: Splitter) -> dict[str, Any]:
    """JSON-ready keywords, rules included, with which ``stored_tokenizer`` builds the same tokenizer again."""
    if type(tokenizer) is not Tokenizer or callable(tokenizer.stem):
        raise InputError("A function cannot be stored in a file. Use a Tokenizer with named settings, or pass tokens.")
    return _settings(tokenizer)


def stored_tokenizer(settings: Mapping[str, Any]) -> Tokenizer:
    """The tokenizer of a stored file."""
    return Tokenizer(**earlier_rules.complete_settings(settings))


def agrees_with_stored(wanted: Splitter, stored: Tokenizer) -> bool:
    """Whether a tokenizer is the stored one. If it names no rules, it takes the stored one's."""
    if isinstance(wanted, Tokenizer) and vars(wanted)["_given"].get("rules", wanted.rules) is None:
        if wanted.stem != stored.stem:  # the stored rules may not know its language
            return False
        wanted = copy(wanted).set_params(rules=stored.rules)
    return wanted == stored


def is_missing(item: object) -> bool:
    """Whether a value is None, NaN or one of pandas's own blanks."""
    return item is None or (isinstance(item, Real) and item != item) or type(item).__name__ in ("NAType", "NaTType")


def _word(tokenizer: Tokenizer, word: str) -> str:
    steps = preparation_of(tokenizer)
    return rewritten(steps.normalizer(word), steps.respelling)


def _tag(tokenizer: Tokenizer, tag: object) -> str:
    return "" if is_missing(tag) else tags.clean_tag(preparation_of(tokenizer).normalizer(str(tag)), tokenizer.fold)


def _given_tags(given: Iterable[object], steps: Preparation) -> Iterable[object]:
    if isinstance(given, str):
        return tags.split_tags(steps.normalizer(rewritten(given, steps.ignoring)))
    return (rewritten(tag, steps.ignoring) if isinstance(tag, str) else tag for tag in given)


def _settings(tokenizer: Tokenizer) -> dict[str, Any]:
    return tokenizer.get_params() | {"stop_words": sorted(tokenizer.stop_words)}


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


def _ignored_kinds(ignore: object) -> tuple[Ignorable, ...]:
    if ignore is None:
        return ()
    kinds = list(ignore) if isinstance(ignore, Iterable) and not isinstance(ignore, str) else [ignore]
    for kind in kinds:
        if not isinstance(kind, str) or kind not in IGNORING:
            raise InputError(f"Cannot ignore {kind!r}. Choose from: {', '.join(sorted(IGNORING))}.")
    return tuple(sorted(kind for kind in IGNORING if kind in kinds))


def _checked_rules(rules: object, kind: str) -> int:
    if rules is None:
        return 3 if kind == "kiwi" else DEFAULT_RULES  # the other kinds are the same under both
    if isinstance(rules, bool) or not isinstance(rules, Integral) or rules not in get_args(Rules):
        raise InputError(f"rules must be 1, 2 or 3, not {rules!r}.")
    return int(rules)
