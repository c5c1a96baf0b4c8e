import json

POST = "The screen flickers whenever the laptop wakes from sleep, and the log fills with warnings about the driver."


def test_the_summary_counts_doubts(textsim, folder):
    keeper, copy = f"{POST} It cost $40.", f"{POST} It cost $400."
    lines = [json.dumps({"id": id, "text": text}) for id, text in (("a", keeper), ("b", copy))]
    (folder / "posts.jsonl").write_text("\n".join(lines))
    summary = textsim("dedup posts.jsonl -m cosine").err
    assert "1 doubt:" in summary
    assert "b, a copy of a: a " in summary


def test_plain_copies_raise_none(textsim, folder):
    (folder / "posts.txt").write_text(f"{POST}\n{POST.upper()}\n")
    assert "doubt" not in textsim("dedup posts.txt -m cosine").err
