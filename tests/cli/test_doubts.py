import json

import pytest

POST = "The screen flickers whenever the laptop wakes from sleep, and the log fills with warnings about the driver."
LONG_POST = " ".join(f"Step {name} of the upgrade went as the manual said it would on both machines." for name in "abc")


@pytest.mark.parametrize(
    ("keeper", "copy", "advice"),
    [
        (f"{POST} It cost $40.", f"{POST} It cost $400.", "--same-numbers would keep 1"),
        (f"{POST} {LONG_POST}", f"> {POST}\n> {LONG_POST}\n\nTry the beta release.", "--ignore quotes would keep 1"),
        (f"{POST} It is fixed.", f"{POST} It is not fixed.", "--threshold 0.9"),
    ],
)
def test_the_summary_counts_doubts_and_names_the_option(textsim, folder, keeper, copy, advice):
    lines = [json.dumps({"id": id, "text": text}) for id, text in (("a", keeper), ("b", copy))]
    (folder / "posts.jsonl").write_text("\n".join(lines))
    summary = textsim("dedup posts.jsonl").err
    assert "1 doubt:" in summary
    assert "b, a copy of a: a " in summary
    assert advice in summary


def test_plain_copies_raise_none(textsim):
    assert "doubt" not in textsim("dedup notices.jsonl").err
