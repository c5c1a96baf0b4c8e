import json

import pandas as pd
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


def lines_of(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_two_records_on_a_line_and_one_over_two_lines_are_named(load):
    with pytest.raises(InputError, match="line 2: not valid JSON"):
        load("a.jsonl", '{"text": "a"}\n{"text": "b"}, {"text": "b"}\n{"text": "c",\n"n": 1}\n')


@pytest.mark.parametrize("columns", [[], ["doc"], ["doc.text"], ["Doc.Text"]])
def test_nested_text_is_found(load, columns):
    content = lines_of(*({"lang": "en", "doc": {"text": text}} for text in ("plum jam", "engine oil")))
    assert load("a.jsonl", content, columns=columns).texts() == ["plum jam", "engine oil"]


@pytest.mark.parametrize("columns", [[], ["messages"], ["messages.content"]])
def test_the_turns_of_a_chat_are_one_text(load, columns):
    turns = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": [{"type": "text", "text": "bye"}]}]
    content = lines_of({"messages": turns[:1] * 2}, {"messages": turns}, {"messages": []})
    assert load("a.jsonl", content, columns=columns).texts() == ["hi\nhi", "hi\nbye", None]


def test_records_under_an_empty_key_are_reached(load):
    assert load("a.jsonl", lines_of({"": {"text": "plum"}}, {"": {"text": "fig"}})).texts() == ["plum", "fig"]


@pytest.mark.parametrize("name", ["a.json", "a"])
@pytest.mark.parametrize("columns", [[], ["text"], ["items.text"]])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_wrapped_list_is_read_and_stays_wrapped(load, without, name, columns, indent):
    items = [{"text": text} for text in ("plum", "pear", "fig")]
    records = load(name, json.dumps({"total": 3, "items": items, "next": None}, indent=indent), columns=columns)
    assert records.texts() == ["plum", "pear", "fig"]
    assert without(records, 1).decode() == json.dumps({"total": 3, "items": items[::2], "next": None}, indent=indent)


def test_several_lists_need_a_choice(load):
    content = json.dumps({"train": [{"q": "plum"}], "test": [{"q": "fig"}]})
    with pytest.raises(InputError, match='several lists: "train", "test"'):
        load("a.json", content)
    assert load("a.json", content, columns=["test.q"]).texts() == ["fig"]


def test_a_wrong_path_lists_the_real_ones(load):
    with pytest.raises(InputError, match=r'"lang", "doc\.text"'):
        load("a.jsonl", lines_of({"lang": "en", "doc": {"text": "plum"}}), columns=["doc.body"])


@pytest.mark.parametrize("label", ["en", "a dump of the English encyclopedia"])
def test_a_label_beside_short_nested_texts_is_not_the_text(load, label):
    content = lines_of(*({"source": label, "doc": {"text": text}} for text in ("fig", "oil")))
    assert load("a.jsonl", content).texts() == ["fig", "oil"]


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_a_table_that_pandas_keyed_is_not_one_record(load, orient):
    with pytest.raises(InputError, match='orient="records"'):
        load("a.json", pd.DataFrame({"id": [1, 2], "text": ["plum", "fig"]}).to_json(orient=orient))
