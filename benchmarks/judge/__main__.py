"""python -m benchmarks.judge STEP --data DATA. The steps after ``fit`` use the forests that it left in ``--work``."""

import argparse
from pathlib import Path

from benchmarks.judge import accuracy, answers, folds, speed

STEPS = {"fit": folds.fit_all, "accuracy": accuracy.report, "answers": answers.report, "speed": speed.report}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="+", choices=[*STEPS, "million"])
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds tables/")
    parser.add_argument("--work", type=Path, default=Path("benchmarks/data/judge"), help="for held-out forests")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for step in arguments.steps:
        STEPS.get(step, speed.report_million)(arguments.data / "tables", arguments.work)


if __name__ == "__main__":
    main()
