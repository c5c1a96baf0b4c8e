"""The formats whose libraries come with the extra ``files``. Their modules are imported on first use."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from textsim.errors import import_extra

LIBRARIES = {
    "arrow": ("pyarrow",),
    "bibtex": ("bibtexparser",),
    "ods": ("lxml", "python_calamine"),
    "vcard": ("vobject",),
    "xls": ("xlrd",),
    "docx": ("lxml",),
    "hwpx": ("lxml",),
    "parquet": ("pyarrow",),
    "pdf": ("lxml", "pypdf"),
    "xlsx": ("lxml", "python_calamine", "xlsxwriter"),
}


def require(module: str) -> None:
    """Say how to install what a module of this package needs, if it is missing."""
    for library in LIBRARIES.get(module, ()):
        import_extra(library, "files")


def optional(module: str, name: str) -> Callable[..., Any]:
    """A function or class of a module of this package."""

    def call(*arguments: object) -> object:
        require(module)
        return getattr(import_module(f"{__package__}.{module}"), name)(*arguments)

    return call
