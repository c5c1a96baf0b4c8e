"""Which column holds the text, when the user has not said."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from statistics import median

from textsim.errors import InputError
from textsim.tables.cells import Columns, Unknown, cell_text, is_blank
from textsim.tables.names import TEXT_NAMES, find_column, listed, plain_name
from textsim.tables.nested import flattened, sampled

_TITLE_NAME = re.compile(r"(^|[\W_])(name|title)$|이름|제목|상품명")
_LABEL_NAME = re.compile(r"(^|[\W_])(id|uuid|url|key)$|\.(role|from)$|^__index_level_")
_PLACEHOLDER = re.compile(
    r"\W*(none|null|nil|nan|n/?a|tb[acd]|unknown|undefined|missing|empty|deleted|removed|not (available|applicable)"
    r"|no (description|abstract|summary|title|text|data)( \w+)?|(\w+ ?)?없음|미상|미정)\W*"
)
_AMOUNT = re.compile(r"([^\W\d]{1,3}[ $.])?\W?\d[\d\s.,]*\W?[^\W\d]{0,7}")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?![^\s,.])")
_DOMINANCE = 3


class NoTextColumnError(InputError):
    """No column can safely be taken for the text."""


def obvious_column(source: str, columns: Columns) -> str:
    """The column that is named like text, or else has far more letters than any other. It may be a dotted path.

    >>> obvious_column("goods.csv", {"sku": ["K-17"], "label": ["steel kettle"]})
    'label'
    """
    sample = flattened({name: sampled(cells) for name, cells in columns.items()})
    if len(sample) == 1 and not find_column(sample, "id"):
        return next(iter(sample))
    if exact := find_column(sample, "text"):
        return exact
    named = [name for name in sample if plain_name(name) in TEXT_NAMES]
    if len(named) == 1:
        return named[0]

    texts = {name: _texts(cells) for name, cells in sample.items() if not _LABEL_NAME.search(plain_name(name))}
    letters = {name: sum(map(_letters, cells)) for name, cells in texts.items()}
    most, second_most, *_ = [*sorted(letters.values(), reverse=True), 0, 0]
    guess = max(letters, key=letters.__getitem__, default="")
    is_dominant = most > 0 and most >= _DOMINANCE * second_most
    nested = [name for name in texts if "." in name and _is_named_text(name) and texts[name]]
    if most and _is_named_text(guess):
        return guess
    if len(nested) == 1 and not (is_dominant and len(set(texts[guess])) >= len(set(texts[nested[0]]))):
        return nested[0]
    doubt = _doubt(guess, texts, sample) if is_dominant else ""
    if is_dominant and not doubt:
        return guess
    raise NoTextColumnError(f"{source} has no obvious text column{doubt}. Choose with --column from {listed(sample)}.")


def _is_named_text(path: str) -> bool:
    return plain_name(path.rpartition(".")[2]) in TEXT_NAMES


def _texts(cells: Sequence[object]) -> list[str]:
    texts = (cell_text(cell)[:2000].strip() for cell in cells if isinstance(cell, str | list))
    return [text for text in texts if text]


def _letters(text: str) -> int:
    """A Hangul syllable counts as its two or three."""
    return sum(map(str.isalpha, unicodedata.normalize("NFD", text)))


def _doubt(guess: str, texts: dict[str, list[str]], sample: Columns) -> str:
    """Why unrelated rows might go if the wordiest column were compared; empty if there is no such reason."""
    own = texts[guess]
    others = [name for name in texts if name != guess]
    if placeholder := _placeholder(own):
        return f': "{guess}" often holds only "{placeholder}"'
    if others and 2 * sum(bool(_AMOUNT.fullmatch(text)) for text in own) > len(own):
        return f': "{guess}" holds amounts'
    is_terse = median(len(text.split()) for text in own) <= 2
    for name in others:
        if is_terse and not any(sample[name]) and _TITLE_NAME.search(plain_name(name)):
            return f': "{name}" is blank'
        # Rows in which the guess is blank are never removed.
        beside = [cell for cell, guessed in zip(sample[name], sample[guess], strict=True) if not is_blank(guessed)]
        variety = len(set(filter(_WORD.search, _texts(beside)))) + sum(isinstance(cell, Unknown) for cell in beside)
        if variety > 2 * len(set(own)):
            return f': "{guess}" is the longest, but "{name}" varies more'
    return ""


def _placeholder(texts: Sequence[str]) -> str | None:
    """A text that stands for a missing one: a known word that is common, or a stub that fills most cells."""
    counts = Counter(texts)
    for text, times in counts.items():
        if times >= max(2, len(texts) / 20) and _PLACEHOLDER.fullmatch(text.casefold()):
            return text
    [(commonest, times)] = counts.most_common(1)
    is_stub = len(commonest) <= 30 and 4 * len(commonest) < median(map(len, counts))
    return commonest if is_stub and 2 * times > len(texts) else None
