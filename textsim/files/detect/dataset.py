"""Folders that are one table: Parquet files, and what Hugging Face's ``save_to_disk`` writes."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from textsim.errors import InputError
from textsim.files.detect.format import DOCUMENT_EXTENSIONS, named_format
from textsim.files.source.content import extension, parsing
from textsim.files.source.folders import Listing
from textsim.files.source.options import Reading

_TABLE_LOGS = {
    "a Delta": "_delta_log",
    "an Iceberg": "metadata/*.metadata.json*",
    "a Hudi": ".hoodie",
    "a Paimon": "snapshot/snapshot-*",
}
_NULL = "__HIVE_DEFAULT_PARTITION__"
_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")


def dataset_files(folder: Path, reading: Reading) -> list[Path]:
    """The files of the table that a folder is; none if it is not one."""
    return _saved_files(folder) or _parquet_files(folder, reading)


def _saved_files(folder: Path) -> list[Path]:
    """Those that ``save_to_disk`` lists, split by split. Others, such as caches, repeat their rows."""
    splits, state = folder / "dataset_dict.json", folder / "state.json"
    with parsing(str(folder), "a Hugging Face data set"):
        if splits.is_file():
            names = json.loads(splits.read_bytes())["splits"]
            return [file for name in names for file in _saved_files(folder / Path(name).name)]
        if state.is_file() and (folder / "dataset_info.json").is_file():
            return [folder / Path(file["filename"]).name for file in json.loads(state.read_bytes())["_data_files"]]
    return []


def _parquet_files(folder: Path, reading: Reading) -> list[Path]:
    """The files of a Parquet data set; none if the folder holds documents, a README aside."""
    if reading.format not in (None, "parquet") and not reading.second:
        return []
    listing = Listing(folder)
    # Spark and Hive start the names of their own files with an underscore.
    files = [path for path in listing.files if not any(map(_is_bookkeeping, path.relative_to(folder).parts))]
    is_asked = reading.format == "parquet"
    tables = [path for path in files if named_format(path) == "parquet" or (is_asked and not extension(path))]
    documents = (path for path in listing.files if extension(path) in DOCUMENT_EXTENSIONS)
    if not tables or (not is_asked and any(path.stem.upper() != "README" for path in documents)):
        return []
    for parent in {parent for path in tables for parent in path.absolute().parents}:
        for kind, log in _TABLE_LOGS.items():
            if any(parent.glob(log)):
                raise InputError(
                    f"{parent} is {kind} table, whose files include deleted rows. Export it as Parquet first."
                )
    for reason in listing.unreadable.values():
        raise InputError(reason)
    return tables


def _is_bookkeeping(name: str) -> bool:
    return name.startswith("_") and "=" not in name


def partition_values(names: Sequence[str]) -> list[dict[str, object]]:
    """What each file's folders say of its rows. A column is of integers only if none would be spelled anew.

    >>> partition_values(["year=2024/zip=007/a.parquet", "year=2025/zip=12/a.parquet"])
    [{'year': 2024, 'zip': '007'}, {'year': 2025, 'zip': '12'}]
    """
    texts = []
    for name in names:
        pairs = (folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder)
        texts.append({unquote(key): None if text == _NULL else unquote(text) for key, text in pairs})
    not_integers = {
        key for own in texts for key, text in own.items() if text is not None and not _INTEGER.fullmatch(text)
    }
    return [
        {key: text if text is None or key in not_integers else int(text) for key, text in own.items()} for own in texts
    ]
