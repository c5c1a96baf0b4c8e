"""The options that commands share, in groups: ``Source`` for reading, ``Scoring`` for comparing."""

import codecs
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, ClassVar

from typer import Option

import textsim
from textsim.cli.screen import Screen
from textsim.errors import InputError
from textsim.files.aliases import read_aliases
from textsim.files.documents import read_document
from textsim.files.formats import FORMATS, WHOLE_FILES
from textsim.files.raw import STDIN
from textsim.files.records import Records, read
from textsim.files.table import Reading
from textsim.metrics.table import find_metric
from textsim.search.api import check_threshold


def _checked_threshold(threshold: float) -> float:
    check_threshold(threshold)
    return threshold


def _file_or_stdout(path: Path | None) -> Path | None:
    return None if path == STDIN else path


Threshold = Annotated[
    float,
    Option("--threshold", "-t", metavar="0..1", callback=_checked_threshold, help="The lowest score that counts."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="OUT", callback=_file_or_stdout, help="Write here; the extension sets the format."
    ),
]
OtherColumns = Annotated[
    list[str] | None,
    Option("--other-column", metavar="NAME", help="As --column, for the second input, if its names differ."),
]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options, and hand the command the filled dataclass."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in own.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]

    @wraps(command)
    def run(**values: Any) -> None:
        filled = {
            name: group(**{field: values.pop(field) for field in members[name]}) for name, group in groups.items()
        }
        command(**values, **filled)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


@dataclass
class Source:
    """How input is read."""

    column: Annotated[
        list[str] | None,
        Option("--column", "-c", metavar="NAME", help="The column or field to compare; repeat it for several."),
    ] = None
    id: Annotated[
        str | None, Option("--id", metavar="NAME", help="The column that names rows. [default: id, or the line number]")
    ] = None
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}, or {WHOLE_FILES} for one document a file."),
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="As in cp949. [default: detected]")] = None
    delimiter: Annotated[str | None, Option(metavar="CHAR", help="Of a CSV file, or 'tab'. [default: detected]")] = None
    header_row: Annotated[
        int | None, Option(min=0, max=10_000, metavar="N", help="The row of column names; 0 for none.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None

    def __post_init__(self) -> None:
        self.format = self.format and self.format.lower().lstrip(".")
        if self.format not in (None, *FORMATS, WHOLE_FILES):
            raise InputError(f"Unknown --format {self.format}. Choose from: {', '.join([*FORMATS, WHOLE_FILES])}.")
        self.delimiter = "\t" if self.delimiter in ("tab", r"\t") else self.delimiter
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n '):
            raise InputError("--delimiter must be 'tab', or one character that is not a quote or a space.")
        try:
            "\n".encode(codecs.lookup("utf-8" if self.encoding is None else self.encoding).name)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"Unknown --encoding {self.encoding}. Try utf-8, utf-16, cp1252 or cp949.") from error
        self._has_read_stdin = False

    def read(self, paths: Sequence[Path], screen: Screen) -> Records:
        """Read an input, and tell the user of each choice made for them."""
        return self._read(paths, self.reading, screen)

    def read_second(self, paths: Sequence[Path], columns: Sequence[str] | None, screen: Screen) -> Records:
        """Read the input that the first is compared with."""
        reading = self.reading
        return self._read(paths, replace(reading, columns=columns or reading.columns, second=True), screen)

    @property
    def reading(self) -> Reading:
        """These options, as readers take them."""
        columns = self.column or ()
        return Reading(columns, self.id, self.format, self.encoding, self.delimiter, self.header_row, self.sheet)

    def _read(self, paths: Sequence[Path], reading: Reading, screen: Screen) -> Records:
        if paths.count(STDIN) + self._has_read_stdin > 1:
            raise InputError("Standard input (-) can be read only once. Save it to a file.")
        self._has_read_stdin |= STDIN in paths
        with screen.working("Reading"):
            records = read(paths, reading)
        screen.describe(records)
        return records


@dataclass
class Scoring:
    """How documents are compared."""

    allows_all: ClassVar[bool] = False

    metric: Annotated[
        str | None,
        Option(
            "--metric",
            "-m",
            metavar="NAME",
            help="cosine, jaccard, containment, euclidean and more. [default: cosine; jaccard for tags]",
        ),
    ] = None
    p: Annotated[float | None, Option("--p", metavar="P", help="The order of minkowski: 1 or more, or inf.")] = None
    tokenizer: Annotated[str | None, Option(metavar="KIND", help="auto, words, chars, shingles, tags or kiwi.")] = None
    ngram: Annotated[str | None, Option(metavar="N[-M]", help="The size of tokens, or a range of sizes.")] = None
    stop_words: Annotated[str | None, Option(metavar="english|FILE", help="Words to leave out.")] = None
    stem: Annotated[str | None, Option(metavar="LANGUAGE", help="Stem words, as in --stem english.")] = None
    aliases: Annotated[Path | None, Option(metavar="FILE", help="Other names for tags, as lines of alias,tag.")] = None
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, metavar="N", help="Threads. [default: all cores]")] = None

    def __post_init__(self) -> None:
        if self.metric == "all" and not self.allows_all:
            raise InputError("--metric all is for textsim compare. Name one metric here.")
        if self.metric is not None and self.metric != "all":
            self.metric = find_metric(self.metric).name
        if self.p is not None and (self.metric not in ("minkowski", "all") or not self.p >= 1):
            raise InputError("--p goes with --metric minkowski, and must be 1 or more.")
        if self.aliases and self.tokenizer not in (None, "tags"):
            raise InputError("--aliases applies to tags. Leave out --tokenizer, or make it tags.")
        self.tokenizer = "tags" if self.aliases else self.tokenizer
        self._settings: dict[str, Any] = {
            "ngram": _ngram(self.ngram),
            "stop_words": self._stop_list(),
            "stem": self.stem,
            "aliases": self.aliases and read_aliases(self.aliases),
        }
        textsim.Tokenizer(self.tokenizer or "auto", **self._settings)  # refuses bad settings before any input is read

    def _stop_list(self) -> str | list[str] | None:
        if self.stop_words is None or self.stop_words == "english":
            return self.stop_words
        return read_document(Path(self.stop_words)).replace(",", " ").split()

    @property
    def files(self) -> list[Path]:
        """The files that these options read, which no output may replace."""
        return [Path(name) for name in (self.aliases, self.stop_words) if name]

    @property
    def tags(self) -> bool:
        """Whether documents are tags."""
        return self.tokenizer == "tags"

    @property
    def metric_name(self) -> str:
        """The metric asked for, or the default for these documents."""
        return self.metric or ("jaccard" if self.tags else "cosine")

    def suit(self, records: Records, screen: Screen) -> None:
        """Take the input as tags if it holds tags and no tokenizer was named."""
        if self.tokenizer is None and records.holds_tags:
            self.tokenizer = "tags"
            screen.say(f"Comparing as tags, by {self.metric_name}; see --tokenizer and --metric.")

    def keywords(self, metric: str | None = None, *, default_tokenizer: str = "auto") -> dict[str, Any]:
        """The library's ``metric``, ``tokenizer`` and ``p`` options."""
        keywords: dict[str, Any] = {"metric": metric or self.metric_name}
        if self.tokenizer or any(self._settings.values()):
            keywords["tokenizer"] = textsim.Tokenizer(self.tokenizer or default_tokenizer, **self._settings)
        if self.p is not None and keywords["metric"] == "minkowski":
            keywords["p"] = self.p
        return keywords


def _ngram(sizes: str | None) -> tuple[int, int] | None:
    if sizes is None:
        return None
    if not (found := re.fullmatch(r"(\d{1,2})(?:[-,](\d{1,2}))?", sizes)):
        raise InputError(f"--ngram must be a size such as 3, or a range such as 1-2, not {sizes}.")
    return int(found[1]), int(found[2] or found[1])
