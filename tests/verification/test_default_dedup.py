"""With no options, a text goes only if it is a copy, whichever way it comes in."""

import json

import dask.bag
import pytest
from distributed import Client
from hypothesis import given
from hypothesis import strategies as st

import textsim
from textsim import Index, dedup, distributed
from textsim.verification.sketches import sketch

STORY = (
    "The harbour council voted on Tuesday to repair the north pier, which storms damaged last winter. "
    "Work should begin in the spring, and the ferry will use the old slipway until it is finished."
)
SCAN = (
    "Tbe harbour couneil voted on Tuesdav to repair tlie north pier, whieh storms darnaged last winter. "
    "Work shonld begin in tho spring, and the ferry will use the old slipwny until it is flnished."
)
KOREAN = "서울시는 다음 달부터 시내버스 노선을 개편하고 심야 운행을 확대한다고 오늘 밝혔다."
PROMPT = "You are a patient tutor. Answer in one short line, and never give away more than was asked. " * 3
LICENCE = "# Permission is granted to use, copy and change this file, provided that this notice stays with it.\n" * 3
DIFFERENT = [
    ("What is 12 + 4?", "What is 12 / 4?"),
    ("if (a && b) run();", "if (a || !b) run();"),
    ("밥 먹었어?", "밥 먹었어."),
    ("Flights from Seoul to Paris", "Flights from Paris to Seoul"),
    ("만 18세 이상인 사람만 신청할 수 있습니다", "만 18세 이하인 사람만 신청할 수 있습니다"),
    ("계약 금액은 부가세 포함 3만 원입니다", "계약 금액은 부가세 포함 3억 원입니다"),
    ("2025년 1학기 국가장학금 신청 안내", "2025년 2학기 국가장학금 신청 안내"),
    ("Write a function in Java that reverses a list", "Write a function in Python that reverses a list"),
    (PROMPT + "Why is the sea salty?", PROMPT + "How do I boil an egg?"),
    (LICENCE + "import os", LICENCE + "import sys"),
    ("Scanned with SomeApp", "Scanned with SomeApp"),
]
COPIES = [
    ("How do I reset my password?", "How do I reset my pasword?"),
    (STORY, SCAN),
    (STORY, STORY[:90]),
    (KOREAN, f"(서울=한들뉴스) 김 기자 = {KOREAN} <저작권자(c) 한들뉴스, 무단 전재-재배포 금지>"),
]
FIRSTS = [*(first for first, _ in DIFFERENT), *dict.fromkeys(first for first, _ in COPIES)]
SECONDS = [second for _, second in DIFFERENT + COPIES]
TEXTS = FIRSTS + SECONDS
GONE = list(range(len(TEXTS) - len(COPIES), len(TEXTS)))


@pytest.mark.parametrize("compile_delay", [0, float("inf")])
def test_in_memory(tune, compile_delay):
    tune(compile_delay=compile_delay, unscreened_characters=0)
    result = dedup(TEXTS)
    assert result.removed.tolist() == GONE
    assert [TEXTS[keeper] for keeper in result.duplicate_of] == [first for first, _ in COPIES]
    assert (len(FIRSTS), 0, "a sign changed: /, where the keeper has +") in [
        (row, other, reason) for row, other, _, reason in result.look_alikes
    ]


def test_against_another_collection_and_in_an_index():
    gone = [row - len(FIRSTS) for row in GONE]
    assert dedup(SECONDS, against=FIRSTS).removed.tolist() == gone
    index = Index()
    index.add(FIRSTS)
    assert [rejection.position for rejection in index.add_new(SECONDS).rejected] == gone


def test_on_a_streamed_file(tmp_path, monkeypatch):
    monkeypatch.setattr("textsim.files.source.limits.HELD_BYTES", 100)
    (tmp_path / "texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
    assert dedup(textsim.read(tmp_path / "texts.jsonl")).removed.tolist() == GONE


def test_on_a_cluster():
    with Client(host="127.0.0.1", protocol="tcp", processes=False, dashboard_address=None) as client:
        result = distributed.dedup(dask.bag.from_sequence(TEXTS, npartitions=3), client=client)
    assert (result.removed.tolist(), result.look_alikes) == (GONE, dedup(TEXTS).look_alikes)


@pytest.mark.parametrize("keep", ["first", "last"])
def test_the_complete_text_never_goes_for_the_cut_one(keep):
    assert dedup([STORY[:90], STORY], keep=keep).kept.tolist() == [1]
    assert dedup([STORY, STORY[:90]], keep=keep).kept.tolist() == [0]


def test_a_row_whose_best_candidate_is_turned_down_has_its_next():
    texts = ["Take 5 mg of the syrup after each meal", "Take 50 mg of the syrup after each meal"]
    assert dedup([*texts, "take 50 mg of the syrup after each meal!"]).labels.tolist() == [0, 1, 1]
    assert dedup(texts, verify=False, threshold=0.5).removed.tolist() == [1]
    assert dedup(texts, decisions=[(0, 1, True)]).removed.tolist() == [1]


def test_chats_and_one_roles_turns():
    def chat(question, answer):
        turns = {"system": PROMPT, "user": question, "assistant": answer}
        return {"messages": [{"role": role, "content": content} for role, content in turns.items()]}

    chats = [chat("Why is the sea salty?", "Rivers."), chat("How do I boil an egg?", "In water.")]
    chats += [chat("why is the sea salty?", "Rocks."), chat("WHY IS THE SEA SALTY?", "Rivers!")]
    assert dedup(chats).labels.tolist() == [0, 1, 2, 0]
    assert dedup(chats, columns="messages.user").labels.tolist() == [0, 1, 0, 0]


def test_a_records_prose_is_not_outvoted_by_its_other_columns():
    ticket = {"customer": "Ann Leeming", "created": "2025-01-05 10:02", "amount": "120.50", "order": "A-20417"}
    comments = [
        "The manager was hired last week, says the customer",
        "The manager was fired last week, says the customer",
    ]
    rows = [ticket | {"comment": comment} for comment in [*comments, comments[0].replace("customer", "custmer")]]
    result = dedup(rows)
    assert (result.plan.kind, result.labels.tolist()) == ("records", [0, 1, 0])
    assert "fired, where the keeper has hired" in result.explain(1, 0).columns[-1].note


@given(st.lists(st.text("ab 1.가나中é\n", max_size=60), max_size=6))
def test_the_compiled_sketches_are_the_plain_ones(texts):
    (plain, plain_cells), (compiled, cells) = (sketch(texts, compiled=each) for each in (False, True))
    assert [each.tolist() for each in compiled] == [each.tolist() for each in plain]
    assert cells.tolist() == plain_cells.tolist()
