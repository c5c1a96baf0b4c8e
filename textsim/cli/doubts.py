"""What a command says about doubtful removals."""

from math import floor

from textsim.cli.screen import Screen
from textsim.files.records import Records
from textsim.review.doubts import Remedy, Tally
from textsim.text.display import count, shell_word

SHOWN = 3
REMEDIES_SHOWN = 3


def say_doubts(tally: Tally, records: Records, keepers: Records, screen: Screen) -> None:
    """The count, the gravest few, and the options that would keep them."""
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
    options = [(_option(remedy, tally), number) for remedy, number in tally.remedies[:REMEDIES_SHOWN]]
    about = "" if tally.exact else "about "
    advice = [f"{option} would keep {about}{number:,}" for option, number in options if option]
    screen.say("; ".join([*advice, "--review or --report lets you decide each"]) + ".")


def _option(remedy: Remedy | None, tally: Tally) -> str | None:
    """A doubt that has no keyword of its own is kept by a threshold above its score."""
    if remedy is not None:
        flag = f"--{remedy.keyword.replace('_', '-')}"
        return f"{flag} {shell_word(remedy.value)}" if remedy.value else flag
    highest = max(finding.score for finding in tally.findings if finding.remedy is None)
    threshold = floor(highest * 100 + 1e-6) + 1
    return f"--threshold {threshold / 100:g}" if threshold <= 100 else None
