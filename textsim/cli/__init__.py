"""The command line. Each command has a module of its own."""

import io
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from textsim import __version__
from textsim.cli.cluster import cluster
from textsim.cli.compare import compare
from textsim.cli.dedup import dedup
from textsim.cli.index import commands as index_commands
from textsim.cli.match import match
from textsim.cli.matrix import matrix
from textsim.cli.options import with_option_groups
from textsim.cli.pairs import pairs
from textsim.cli.screen import tell
from textsim.errors import TextsimError

COMMANDS = (compare, dedup, pairs, match, matrix, cluster)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for command in COMMANDS:
    app.command(no_args_is_help=True)(with_option_groups(command))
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


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line, and exit: 0 on success, 1 past ``--fail-above``, 2 for bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the locale may lack the text's script
    # Unwind when terminated, as on Ctrl-C, so that unfinished files are removed.
    before = signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(args=arguments, prog_name="textsim")
    except (TextsimError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        tell("Error: there is not enough memory for this input. Split it, or raise --threshold.")
        sys.exit(2)
    finally:
        signal.signal(signal.SIGTERM, before)
