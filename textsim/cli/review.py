"""``--review``: the doubtful pairs one at a time, each answered by one key."""

import sys
from collections.abc import Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from textsim.cli.keyboard import keys
from textsim.constraints.decisions import KEEP, Verdict
from textsim.errors import InputError
from textsim.matching.run import MatchRun
from textsim.report.folding import Fold, Piece, opened
from textsim.report.pairs import Viewer
from textsim.review.assessment import Question
from textsim.review.session import Decided, Session
from textsim.text.display import count, excerpt, printable, score_text

_ANSWERS: dict[str, Verdict | None] = {"s": True, "y": True, "d": False, "n": False, "x": KEEP, " ": None}
_UNDO, _OPEN, _FINISH = "u", "o", "q"
_STYLES = {"number": "bold underline black on yellow", "context": "dim", "gap": "dim italic"}


def review(session: Session[Decided]) -> Decided:
    """Ask until the user finishes, and return the run under their answers. Each is in the file at once."""
    session.resume()
    console = Console(file=sys.stderr, highlight=False, markup=False, emoji=False)
    console.print(printable(f"Each answer is saved in {session.path}, and a later run goes on from there."))
    with keys() as pressed:
        while question := session.question():
            key = _Prompt(console, session, question).ask(pressed)
            if key == _FINISH:
                break
            try:
                session.undo() if key == _UNDO else session.answer(_ANSWERS[key])
            except InputError as error:  # such as a file that is open in Excel; the question stays due
                console.print(printable(f"Not saved. {error}"), style="bold red")
        else:
            console.print("No pair is left to ask about.")
    if session.answered:
        console.print(printable(f"Saved {count(session.answered, 'answer')} in {session.path}."))
    return session.catch_up()


class _Prompt:
    """One question."""

    def __init__(self, console: Console, session: Session[Decided], question: Question) -> None:
        left, right, score = question.pair
        self.console, self.reason = console, question.reason
        self.view = Viewer(session.run.fitted).view(left, right, score)
        self.ids = [printable(excerpt(id, 80)) for id in (session.rows[0].ids[left], session.rows[-1].ids[right])]
        is_match = isinstance(session.run, MatchRun)
        apart, together = ("not matched", "matched") if is_match else ("apart", "one group")
        now = together if session.assessment.are_together(left, right) else apart
        self.heading = f"{session.answered:,} answered | score {score_text(score)} | now {now}"
        alone = f"no partner for {self.ids[0]}" if is_match else f"keep {self.ids[0]}"
        self.keys = f"[s] same  [d] different  [x] {alone}  [space] skip  [u] undo  [q] finish"

    def ask(self, pressed: Iterator[str]) -> str:
        """Show the pair, and wait for a key that moves on."""
        parts = (part for line in self.view.lines for part in line.comparison.document + line.comparison.keeper)
        has_folds = any(isinstance(part, Fold) for part in parts)
        self.console.print(self._pair(is_open=False))
        self.console.print(self.keys + ("  [o] open the folds" if has_folds else ""), style="bold")
        for key in map(str.lower, pressed):
            if key in (*_ANSWERS, _UNDO, _FINISH):
                return key
            if key == _OPEN and has_folds:
                self.console.print(self._pair(is_open=True))
                self.console.print(self.keys, style="bold")
        return _FINISH

    def _pair(self, *, is_open: bool) -> RenderableType:
        lines = self.view.lines
        is_named, is_weighed = len(lines) > 1, bool(lines[0].weight)
        remark = Text(printable(self.reason), "yellow") if self.reason else Text(self.view.remark, "dim")
        columns = [Column(Text(id), overflow="fold", ratio=3) for id in self.ids]
        columns = [Column(overflow="fold", max_width=16)] * is_named + columns
        table = Table(*columns, *[Column(overflow="fold", ratio=2)] * is_weighed, box=None, expand=True, pad_edge=False)
        for column, comparison, weight, note, _ in lines:
            cells = [
                self._marked(opened(parts) if is_open else parts, comparison.listed, is_left)
                for parts, is_left in ((comparison.document, True), (comparison.keeper, False))
            ]
            name, evidence = Text(printable(column), "dim"), Text(printable(f"{weight} {note}"))
            table.add_row(*[name] * is_named, *cells, *[evidence] * is_weighed)
        return Group("", Rule(Text(self.heading), align="left"), *([remark] if remark else []), table, "")

    def _marked(self, parts: Sequence[Piece | Fold], listed: bool, is_left: bool) -> Text:
        """A terminal without colours gets brackets, as in a word diff."""
        text, brackets = Text(tab_size=4), "[-{}-]" if is_left else "{{+{}+}}"
        styles = _STYLES | {"changed": "underline red" if is_left else "underline green"}
        for part in parts:
            kind, words = ("gap", part.label) if isinstance(part, Fold) else part
            words = "\n".join(map(printable, words.replace("\r\n", "\n").replace("\t", "    ").split("\n")))
            if kind == "gap":
                words = f" [... {words}] "
            elif kind in ("changed", "number") and self.console.color_system is None:
                words = brackets.format(words)
            text.append(words, styles.get(kind))
            text.append(" " if listed else "")
        return text
