"""The command line. Each command has a module of its own."""

import io
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from typing import Annotated, NoReturn

import typer

from textsim import __version__
from textsim.cli.aliases import aliases
from textsim.cli.cluster import cluster
from textsim.cli.compare import compare
from textsim.cli.dedup import dedup
from textsim.cli.index import commands as index_commands
from textsim.cli.keywords import keywords
from textsim.cli.match import match
from textsim.cli.matrix import matrix
from textsim.cli.options import with_option_groups
from textsim.cli.pairs import pairs
from textsim.cli.passages import PassagesCommand, passages
from textsim.cli.screen import tell
from textsim.errors import TextsimError
from textsim.runtime.address_space import address_limit, cap_advice, load_blas_under_cap

COMMANDS = (compare, dedup, pairs, match, matrix, cluster, keywords, aliases)
_SMALLER_RUN = "Split it, or raise --threshold."

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in COMMANDS:
    app.command(no_args_is_help=True)(with_option_groups(command))
app.command(cls=PassagesCommand, no_args_is_help=True)(with_option_groups(passages))
app.add_typer(index_commands)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"textsim {__version__}")
        raise typer.Exit


@app.callback()
def _textsim(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Tell how alike texts are, and find the alike ones: exactly, in any script.

    \b
    Examples:
      textsim compare "red apple" "green apple"
      textsim dedup notices.csv -o clean.csv --report report.html
    """


class _HangUp(BaseException):
    """The terminal has gone."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit: 0 on success, 1 past ``--fail-above``, 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the locale may lack the text's script
    try:
        load_blas_under_cap()
        with _unwinding_on_signals(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell(f"Warning: {' '.join(str(message).split())}")
            # On Windows, Typer would take a text such as "note?" for a pattern of file names.
            copy_context().run(app, args=arguments, prog_name="textsim", windows_expand_args=False)
    except (TextsimError, OSError) as error:
        _fail(str(error))
    except MemoryError:
        _fail(f"there is not enough memory for this input. {cap_advice() if address_limit() else _SMALLER_RUN}")
    except (ImportError, RuntimeError, SystemError) as error:  # how a library or a thread says that it found no room
        if address_limit() is None:
            raise
        _fail(f"{error}. Most likely there is not enough memory: {cap_advice()}")
    except _HangUp:
        _fail("the terminal hung up before the run was over. Run again under nohup.")


def _fail(message: str) -> NoReturn:
    with suppress(TextsimError):  # there may be nowhere left to say it
        tell(f"Error: {message}")
    sys.exit(2)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Unwind as on Ctrl-C, so that unfinished files are removed. A signal that nohup has turned off stays off."""

    def unwind(number: int, _: object) -> NoReturn:
        raise SystemExit(128 + number) if number == signal.SIGTERM else _HangUp

    with ExitStack() as restoring:
        for number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
            if signal.getsignal(number) != signal.SIG_IGN:
                restoring.callback(signal.signal, number, signal.signal(number, unwind))
        yield
