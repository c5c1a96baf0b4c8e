import json

import pytest

from textsim.errors import InputError


def test_lines_are_copied_byte_for_byte(load, without):
    lines = ['\ufeff{"text":"a"}\r\n', "\r\n", '{ "text" : "caf\\u00e9 \u2028", "n": 1.10 }\r\n', '{"text": null}']
    records = load("a.jsonl", "".join(lines))
    assert records.texts() == ["a", "café \u2028", None]
    assert list(records.ids) == [1, 3, 4]
    assert without(records, 0) == ("\ufeff" + "".join(lines[1:])).encode()


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("removed", [(), (0,), (1,), (2,), (0, 2)])
def test_an_array_keeps_its_layout(load, without, name, indent, removed):
    rows = [{"text": text, "more": [1, {"a": "]"}]} for text in ("plum", "pear", "fig")]
    records = load(name, json.dumps(rows, indent=indent) + "\n")
    kept = [row for at, row in enumerate(rows) if at not in removed]
    assert records.texts() == ["plum", "pear", "fig"]
    assert without(records, *removed).decode() == json.dumps(kept, indent=indent) + "\n"


def test_bare_texts_and_bare_tag_lists(load):
    assert load("a.json", '["plum", null, 7]').texts() == ["plum", None, "7"]
    tags = load("a.jsonl", '["a", "b"]\n["c"]\n')
    assert tags.holds_tags
    assert tags.texts(tags=True) == [["a", "b"], ["c"]]


def test_lists_of_numbers_are_vectors_unless_they_are_tags(load):
    records = load("a.jsonl", '{"v": [1, 2.5]}\n{"v": []}\n')
    assert not records.holds_tags
    vector, empty = records.texts()
    assert (vector.tolist(), empty) == ([1, 2.5], None)
    assert records.texts(tags=True) == [["1", "2.5"], None]


def test_nan_is_empty_and_not_a_word(load):
    assert load("a.jsonl", '{"text": NaN}\n').texts() == [None]


def test_a_field_that_first_appears_late(load):
    records = load("a.jsonl", '{"text": "a"}\n' * 700 + '{"text": "b", "note": "late"}\n', columns=["text", "note"])
    assert records.texts()[-2:] == ["a", "b\nlate"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": \n', "line 2: not valid JSON"),
        ('{"text": "a"} {"text": "b"}\n', "line 1: not valid JSON"),
        ('[\n{"text": "a"},\n]\n', "line 3: not valid JSON"),
        ('[\n"a"\n"b"]', "line 3: not valid JSON"),
        ('[\n"a"', "line 2: not valid JSON"),
        ('["a"] x', "line 1: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ('{"text": "a"}\n\n{"body": "b"}\n', 'line 3: the record has no field "text"'),
        ('{"text": "a"}\n{"text": {"en": "b"}}\n', 'line 2: "text" holds nested records'),
        ('{"v": [1, 2]}\n{"v": [1]}\n', 'line 2: "v" is not a list of 2 finite numbers'),
        ('{"v": [1, 2]}\n{"v": "a"}\n', 'line 2: "v" is not a list of 2'),
        ('{"v": [1, NaN]}\n', 'line 1: "v" is not a list of 2'),
        ("{}\n", 'line 1: the record has no field "text"'),
    ],
    ids=range(13),
)
def test_a_bad_record_is_named(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.jsonl", content).texts()


def test_conversion_keeps_absent_fields_absent_and_lone_surrogates(load, without):
    records = load("a.jsonl", '{"text": "a\\ud83d"}\n{"text": "b", "n": NaN}\n')
    assert json.loads(without(records, format="json")) == [{"text": "a\ud83d"}, {"text": "b", "n": None}]
