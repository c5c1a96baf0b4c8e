"""The options that say how text is split."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import textsim
from textsim.errors import InputError
from textsim.files.aliases import read_aliases
from textsim.files.formats.documents import read_document
from textsim.text.tags import split_tags


@dataclass
class Tokenizing:
    """The command line's form of a ``Tokenizer``."""

    tokenizer: Annotated[str | None, Option(metavar="KIND", help="auto, words, chars, shingles, tags or kiwi.")] = None
    ngram: Annotated[str | None, Option(metavar="N[-M]", help="The size of tokens, or a range of sizes.")] = None
    stop_words: Annotated[str | None, Option(metavar="english|FILE", help="Words to leave out.")] = None
    stem: Annotated[str | None, Option(metavar="LANGUAGE", help="Stem words, as in --stem english.")] = None
    aliases: Annotated[Path | None, Option(metavar="FILE", help="Other names for tags, as lines of alias,tag.")] = None
    fold: Annotated[bool, Option("--fold", help="Equate spellings, as Muñoz and Munoz, or K.L.T. and KLT.")] = False
    ignore: Annotated[
        list[str] | None, Option(metavar="KIND", help="Leave out markup, links or quotes. May be repeated.")
    ] = None

    def __post_init__(self) -> None:
        if self.aliases and self.tokenizer not in (None, "tags"):
            raise InputError("--aliases applies to tags. Leave out --tokenizer, or make it tags.")
        self.tokenizer = "tags" if self.aliases else self.tokenizer
        self.ignore = [kind.strip() for kinds in self.ignore or () for kind in kinds.split(",")]
        self._stop_text = None if self.stop_words in (None, "english") else read_document(Path(str(self.stop_words)))
        self._aliases = self.aliases and read_aliases(self.aliases)
        self.chosen_tokenizer()  # refuses bad settings before any input is read

    def _stop_list(self) -> str | list[str] | None:
        """A space separates words, but is part of a tag. The input may yet turn out to be tags, so this is not kept."""
        if self._stop_text is None:
            return self.stop_words
        return split_tags(self._stop_text) if self.tags else listed_words(self._stop_text)

    @property
    def files(self) -> list[Path]:
        """The files that these options read, which no output may replace."""
        return [Path(name) for name in (self.aliases, self.stop_words) if name]

    @property
    def tags(self) -> bool:
        """Whether documents are tags."""
        return self.tokenizer == "tags"

    def chosen_tokenizer(self, default_kind: str = "auto") -> textsim.Tokenizer | None:
        """The tokenizer that these options ask for; None if they leave it to the call."""
        settings: dict[str, Any] = {
            "ngram": _ngram(self.ngram),
            "stop_words": self._stop_list(),
            "stem": self.stem,
            "aliases": self._aliases,
            **self._preparation(),
        }
        if self.tokenizer or any(settings.values()):
            return textsim.Tokenizer(self.tokenizer or default_kind, **settings)
        return None

    def whole_text_tokenizer(self) -> textsim.Tokenizer | None:
        """Only --fold and --ignore, which is all that a string metric heeds; None if neither was given."""
        return textsim.Tokenizer(**self._preparation()) if self.fold or self.ignore else None

    def _preparation(self) -> dict[str, Any]:
        return {"fold": self.fold, "ignore": self.ignore}


def listed_words(text: str) -> list[str]:
    """The words of a file of stop words."""
    return text.replace(",", " ").split()


def _ngram(sizes: str | None) -> tuple[int, int] | None:
    if sizes is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,2})(?:[-,](\d{1,2}))?", sizes)):
        raise InputError(f"--ngram must be a size such as 3, or a range such as 1-2, not {sizes}.")
    return int(found[1]), int(found[2] or found[1])
