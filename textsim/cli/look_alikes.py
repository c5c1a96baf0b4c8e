"""What a command says about the rows that were alike and stayed."""

from collections import Counter

from textsim.cli.screen import Screen
from textsim.deduplication.look_alikes import Apart, LookAlikes
from textsim.planning.plan import Plan
from textsim.text.display import count, excerpt

SAMPLE = 500
"""Of more look-alikes, the kinds of a sample are counted."""
KINDS_SHOWN = 4
_KINDS = {
    "number": "a number",
    "negation": "a negation",
    "sign": "a sign",
    "reply": "a reply's own words",
    "order": "word order",
    "word": "a word",
    "passage": "a passage",
    "stamp": "all but a scanner's stamp",
}


def say_look_alikes(look_alikes: LookAlikes, plan: Plan, screen: Screen) -> None:
    """How many stayed and for which kinds of reason, and then what would remove them."""
    total = look_alikes.pairs.size
    if not total:
        return
    reasons = look_alikes.sample(SAMPLE).reasons
    about = "about " if len(reasons) < total else ""
    kinds = Counter(map(_kind, reasons)).most_common()
    shown = [f"{kind} ({about}{round(times * total / len(reasons)):,})" for kind, times in kinds[:KINDS_SHOWN]]
    more = " and more" if len(kinds) > KINDS_SHOWN else ""
    screen.say(f"{count(total, 'row')} looked like another and stayed, for a difference in {', '.join(shown)}{more}.")
    screen.say(f"{_remedy(reasons, plan)}--report or --review shows each, and lets you decide.")


def _kind(apart: Apart) -> str:
    return f"the column {excerpt(apart.column, 40)}" if apart.column else _KINDS.get(apart.kind, apart.kind)


def _remedy(reasons: list[Apart], plan: Plan) -> str:
    if plan.kind == "records":
        return ""
    differing = Counter(apart.column for apart in reasons if apart.column)
    agreeing = [name for name in plan.text_columns if name not in differing]
    if differing and agreeing:
        return f"{' '.join(f'-c {name}' for name in agreeing)} compares that alone, and removes them; "
    return "--no-verify removes them; "
