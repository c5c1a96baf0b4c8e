"""Single keys from the terminal."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

_ESCAPE_SEQUENCE = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?", re.DOTALL)
_END_OF_INPUT = b"\x04"


@contextmanager
def keys() -> Iterator[Iterator[str]]:
    """The keys as they are pressed, without echo. An arrow key gives none, though its code ends in a letter."""
    if sys.platform == "win32":
        yield iter(typer.getchar, "")
        return
    import termios
    import tty

    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield _pressed(terminal)
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, before)


def _pressed(terminal: int) -> Iterator[str]:
    while pressed := os.read(terminal, 1024):
        before_the_end, end, _ = _ESCAPE_SEQUENCE.sub(b"", pressed).partition(_END_OF_INPUT)
        yield from before_the_end.decode(errors="ignore")
        if end:
            return
