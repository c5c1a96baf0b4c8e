"""``--review``: the doubtful pairs one at a time, each answered by one key."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import Console, Group, RenderableType
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from textsim.cli.keyboard import keys
from textsim.files.answer_log import AnswerLog
from textsim.matching.run import MatchRun
from textsim.report.folding import Fold, Piece, opened
from textsim.report.pairs import PairView, Viewer
from textsim.review.session import Decided, Question, Review
from textsim.tables.cells import cell_text
from textsim.text.display import count, excerpt, printable, score_text

_ANSWERS = {"s": True, "y": True, "d": False, "n": False, " ": None}
_UNDO, _OPEN, _FINISH = "u", "o", "q"
_PROMPT = "[s] same  [d] different  [space] skip  [u] undo  [q] finish"
_STYLES = {"number": "bold underline black on yellow", "context": "dim", "gap": "dim italic"}


def review(result: Decided, path: Path, ids: Sequence[object], other_ids: Sequence[object] | None) -> Decided:
    """Ask until the user finishes, and return the result under their answers. Each is in the file at once."""
    log, session = AnswerLog(path, ids, other_ids), Review(result)
    console = Console(file=sys.stderr, highlight=False, markup=False, emoji=False)
    words = ("matched", "not matched") if isinstance(result, MatchRun) else ("one group", "apart")
    page = _Page(console, ids, ids if other_ids is None else other_ids, words)
    console.print(printable(f"Each answer is saved in {path}, and a later run goes on from there."))
    with keys() as pressed:
        while question := session.question():
            saved = session.answers
            view = Viewer(session.fitted).view(*question.pair, question.doubt)
            key = page.ask(view, question, len(saved), pressed)
            if key == _FINISH:
                break
            if key == _UNDO:
                session.undo()
            else:
                session.answer(_ANSWERS[key])
            if session.answers != saved:
                log.write(session.answers)
        else:
            console.print("No pair is left to ask about.")
    if session.answers:
        console.print(printable(f"Saved {count(len(session.answers), 'answer')} in {path}."))
    return session.result()


class _Page:
    def __init__(
        self, console: Console, ids: Sequence[object], partner_ids: Sequence[object], words: tuple[str, str]
    ) -> None:
        self.console, self.ids, self.partner_ids, self.words = console, ids, partner_ids, words

    def ask(self, view: PairView, question: Question, answered: int, pressed: Iterator[str]) -> str:
        """Show a pair, and wait for a key that moves on."""
        parts = (part for line in view.lines for part in line.comparison.document + line.comparison.keeper)
        has_folds = any(isinstance(part, Fold) for part in parts)
        self.console.print(self._pair(view, question, answered, is_open=False))
        self.console.print(_PROMPT + ("  [o] open the folds" if has_folds else ""), style="bold")
        for key in map(str.lower, pressed):
            if key in (*_ANSWERS, _UNDO, _FINISH):
                return key
            if key == _OPEN and has_folds:
                self.console.print(self._pair(view, question, answered, is_open=True))
                self.console.print(_PROMPT, style="bold")
        return _FINISH

    def _pair(self, view: PairView, question: Question, answered: int, *, is_open: bool) -> RenderableType:
        now = self.words[0] if question.together else self.words[1]
        heading = Rule(Text(f"{answered:,} answered | score {score_text(view.score)} | now {now}"), align="left")
        remark = Text(printable(view.doubt), "yellow") if view.doubt else Text(view.remark, "dim")
        names = (printable(excerpt(cell_text(id), 80)) for id in (self.ids[view.left], self.partner_ids[view.right]))
        columns = [Column(Text(name), overflow="fold", ratio=3) for name in names]
        if view.by_column:
            columns = [Column(overflow="fold", max_width=16), *columns, Column(overflow="fold", ratio=2)]
        table = Table(*columns, box=None, expand=True, pad_edge=False)
        for comparison, evidence, weight, _ in view.lines:
            cells = [
                self._marked(opened(parts) if is_open else parts, comparison.listed, is_left)
                for parts, is_left in ((comparison.document, True), (comparison.keeper, False))
            ]
            if evidence is not None:
                cells = [Text(printable(evidence.column), "dim"), *cells, Text(printable(f"{weight} {evidence.note}"))]
            table.add_row(*cells)
        return Group("", heading, *([remark] if remark else []), table, "")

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
