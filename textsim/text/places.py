"""The compiled twin of ``locate_words`` for the default tokenizer: where the words of many texts stand."""

from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.text import spelling_kernels
from textsim.text.codes import may_resize
from textsim.text.rewriting import Traced
from textsim.text.spans import character_classes, normalized_codes, split_codes
from textsim.text.tokenizer import Tokenizer, preparation_of
from textsim.text.word_kernels import END


def find_places(texts: Sequence[str]) -> tuple[Positions, Positions]:
    """Each word's (start, end) in its text as given, and offsets: text ``i`` has the rows from ``offsets[i]``.

    >>> find_places(["Straße, recom-\\nmended", "-1,000"])[0].tolist()
    [[0, 6], [8, 21], [0, 6]]
    """
    tokenizer = Tokenizer()
    places, offsets = _normalized_places(texts, tokenizer)
    normalizer = preparation_of(tokenizer).normalizer
    not_ascii = [number for number, text in enumerate(texts) if not text.isascii()]
    for at in may_resize([texts[number] for number in not_ascii], normalizer):
        number = not_ascii[at]
        traced = normalizer.trace(Traced.of(texts[number]))
        own = places[offsets[number] : offsets[number + 1]]
        own[:, 0], own[:, 1] = traced.starts[own[:, 0]], traced.ends[own[:, 1] - 1]
    return places, offsets


def _normalized_places(texts: Sequence[str], tokenizer: Tokenizer) -> tuple[Positions, Positions]:
    """The same, for the texts as the normalizer leaves them."""
    codes = normalized_codes(texts, tokenizer)
    text_starts = np.flatnonzero(codes == END)[:-1] + 1
    dropped = np.empty(len(codes), np.int64)
    dropped = dropped[: spelling_kernels.find_breaks_and_separators(codes, character_classes(), dropped)]
    if len(dropped):
        codes = codes[: spelling_kernels.drop(codes, dropped)]

    places = np.empty((len(codes), 2), np.int64)
    offsets = split_codes(codes, len(texts), tokenizer, places).offsets
    places = places[: offsets[-1]]
    if len(dropped):
        kept_before_drop = dropped - np.arange(len(dropped))
        places[:, 0] += np.searchsorted(kept_before_drop, places[:, 0], "right")
        places[:, 1] += np.searchsorted(kept_before_drop, places[:, 1], "left")
    places -= np.repeat(text_starts, np.diff(offsets))[:, None]
    return places, offsets
