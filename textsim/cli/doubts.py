"""What a command says about doubtful removals."""

from textsim.cli.screen import Screen
from textsim.review.doubts import Tally
from textsim.tables.table import Table
from textsim.text.display import count

SHOWN = 3


def say_doubts(tally: Tally, records: Table, keepers: Table, screen: Screen, remedy: str = "") -> None:
    """The count, the gravest few, and the ``remedy`` that would keep them."""
    if not tally.findings:
        if not tally.exact:
            screen.say(f"A sample of {count(tally.read, 'removal')} raised no doubt; --report reads them all.")
        return
    total = tally.scaled(len(tally.findings))
    if tally.exact:
        screen.say(f"{count(total, 'doubt')}: {'this removal deserves' if total == 1 else 'these deserve'} a look.")
    else:
        screen.say(f"About {count(total, 'doubt')}, by a sample of {count(tally.read, 'removal')}. Among them:")
    for removed, keeper, reason in (finding.doubt for finding in tally.findings[:SHOWN]):
        screen.say(f"  {records.ids[removed]}, a copy of {keepers.ids[keeper]}: {reason}")
    screen.say(f"{remedy}--review or --report lets you decide each.")
