"""python -m benchmarks.judge STEP --data DATA. The steps after ``fit`` use the networks that it left in ``--work``."""

import argparse
from pathlib import Path

from benchmarks.judge import accuracy, answers, batches, folds, look_alikes, speed

STEPS = {
    "fit": folds.fit_all,
    "accuracy": accuracy.report,
    "look-alikes": look_alikes.report,
    "answers": answers.report,
    "batches": batches.report,
    "speed": speed.report,
    "million": speed.report_million,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="+", choices=STEPS)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds tables/")
    parser.add_argument("--work", type=Path, default=Path("benchmarks/data/judge"), help="for held-out networks")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for step in arguments.steps:
        STEPS[step](arguments.data / "tables", arguments.work)


if __name__ == "__main__":
    main()
