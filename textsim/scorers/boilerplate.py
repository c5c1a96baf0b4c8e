"""``ignore_boilerplate=True``: takes the boilerplate out of a call's texts before any scorer sees them."""

from dataclasses import replace

from textsim.errors import InputTypeError
from textsim.settings import Settings
from textsim.text.tokenizer import Tokenizer
from textsim.text.words import without_ignored
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.collection import Collection, Vectors
from textsim.vectors.sides import Sides


def without_boilerplate(sides: Sides, settings: Settings) -> tuple[Sides, Boilerplate | None]:
    """The sides with each column of texts stripped, and the commonest run that was set aside."""
    columns = [_stripped(column, settings) for column in sides.in_memory("Ignoring boilerplate").by_column()]
    if not any(columns):
        raise InputTypeError("ignore_boilerplate needs texts, not vectors, tokens or tags. Leave it out.")
    new_sides, commonest = [], (stripped[1] for stripped in columns if stripped and stripped[1])
    for number, side in enumerate(sides):
        named = zip(side.columns.items(), columns, strict=True)
        new_columns = {name: stripped[0][number] if stripped else docs for (name, docs), stripped in named}
        new_sides.append(replace(side, columns=new_columns))
    return Sides(*new_sides), max(commonest, key=lambda run: run.documents, default=None)


def _stripped(column: Sides, settings: Settings) -> tuple[list[Collection], Boilerplate | None] | None:
    """One column of each side, where a run may be shared across them; None if it does not hold texts."""
    from textsim.text_reuse.boilerplate import strip_boilerplate

    collections = [side.documents for side in column]
    docs = [doc for each in collections if not isinstance(each, Vectors) for doc in each]
    texts = [str(doc or "") for doc in docs if isinstance(doc, str) or not doc]
    if len(texts) < sum(map(len, collections)):
        return None
    tokenizer = settings.tokenizer
    if isinstance(tokenizer, Tokenizer) and tokenizer.ignore:  # first, or a cut could leave half of a tag or link
        texts = [without_ignored(text, tokenizer) for text in texts]
    stripped, commonest = strip_boilerplate(texts, settings.work)
    n_docs = len(column.docs)
    return [list(stripped[:n_docs]), list(stripped[n_docs:])], commonest
