"""How many replies ``dedup`` takes for copies, on the mailing lists of the SpamAssassin public corpus."""

import argparse
import email
from collections.abc import Iterator
from pathlib import Path

import textsim
from benchmarks.measuring import print_table


def read_messages(folder: Path) -> Iterator[tuple[str, str]]:
    """The sender and the plain-text body of each message. The corpus also holds RSS feeds, which are no mail."""
    for path in sorted(folder.glob("easy-ham-*/*.txt")):
        message = email.message_from_bytes(path.read_bytes())
        sender = str(message["From"])
        bodies = [part.get_payload(decode=True) for part in message.walk() if part.get_content_type() == "text/plain"]
        if bodies and "rssfeeds" not in sender:
            yield sender, bodies[0].decode("latin-1")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.replies", description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds easy-ham-1 and easy-ham-2")
    senders, bodies = zip(*read_messages(parser.parse_args().folder), strict=True)
    results = {
        "the default": textsim.dedup(bodies),
        "cosine at 0.8": textsim.dedup(bodies, metric="cosine"),
        'the same with `ignore="quotes"`': textsim.dedup(
            bodies, metric="cosine", tokenizer=textsim.Tokenizer(ignore="quotes")
        ),
    }
    rows = []
    for name, result in results.items():
        suspect = sum(senders[removed] != senders[keeper] for removed, keeper, _ in result)
        rows.append([name, str(len(result)), str(suspect)])
    print_table([f"Compared, of {len(bodies):,} messages", "Removed", "Suspect"], rows)


if __name__ == "__main__":
    main()
