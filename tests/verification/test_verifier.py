import pytest

from textsim.verification.verifier import changed_fact, find_difference
from textsim.verification.word_counts import WordCounts

POST = (
    "I have been running the new driver for a week on two machines.\n"
    "The screen flickers whenever the laptop wakes from sleep, and the log fills with warnings.\n"
    "Has anybody found a way to stop it short of going back to the old release?\n"
)
QUOTED = "".join(f"> {line}" for line in POST.splitlines(keepends=True))
CLAUSES = [
    f"The tenant keeps room {chr(97 + n % 26)}{chr(97 + n // 26)} clean, dry and in good repair." for n in range(400)
]


STORY = (
    "The harbour council voted on Tuesday to repair the north pier, which storms damaged last winter. "
    "Work should begin in the spring, and the ferry will use the old slipway until it is finished."
)
KOREAN = "서울시는 다음 달부터 시내버스 노선을 개편하고 심야 운행을 확대한다고 오늘 밝혔다."
NO_COUNTS = WordCounts()


def difference(text, keeper):
    return find_difference(text, keeper, NO_COUNTS)


def kind(text, keeper):
    found = difference(text, keeper)
    return found and found.kind


@pytest.mark.parametrize(
    ("text", "keeper", "expected"),
    [
        ("Take 50 mg after meals", "Take 5 mg after meals", "number"),
        ("Take 5 g after meals", "Take 5 mg after meals", "number"),
        ("Take .5 mg after meals", "Take 5 mg after meals", "sign"),
        ("Call __this_cpu_read on the counter", "Call this_cpu_read on the counter", "sign"),
        ("echo '!traceoff' into the trigger", "echo 'traceoff' into the trigger", "sign"),
        ("The area is 10² metres", "The area is 102 metres", "number"),
        ("Tickets are $12 at the door", "Tickets are €12 at the door", "sign"),
        ("참가비는 30,000원입니다", "참가비는 20,000원입니다", "number"),
        ("계약 금액은 부가세 포함 3만 원입니다", "계약 금액은 부가세 포함 3억 원입니다", "number"),
        ("2025년 2학기 국가장학금 신청 안내", "2025년 1학기 국가장학금 신청 안내", "number"),
        ("Wait three days", "Wait two days", "number"),
        ("Harbour Growth Fund III", "Harbour Growth Fund II", "number"),
        ("会议五点开始，请准时参加。", "会议三点开始，请准时参加。", "number"),
        ("Apply by 2025-04-03", "Apply by 2025-03-05", "number"),
        ("The pool closes on Friday", "The pool closes on Monday", "number"),
        ("수영장은 금요일에 쉽니다", "수영장은 월요일에 쉽니다", "number"),
        ("Rocky 2", "Rocky", "number"),
        (f"2025-03-04\n{POST}", f"2025-03-03\n{POST}", "number"),
        ("It will be -5 tonight", "It will be 5 tonight", "sign"),
        ("keep rows where age < 18", "keep rows where age > 18", "sign"),
        ("What is 12 + 4?", "What is 12 / 4?", "sign"),
        ("What is 12 - 4?", "What is 12 * 4?", "sign"),
        ("What is (1 + 2) * 3?", "What is 1 + 2 * 3?", "sign"),
        ("if (a && b) run();", "if (a || !b) run();", "sign"),
        ("int f(char *p) { return 0; }", "int f(char p) { return 0; }", "sign"),
        ("Learn C++ in a week", "Learn C in a week", "sign"),
        ("Her blood group is AB-", "Her blood group is AB", "sign"),
        ("The parcel came today 😀", "The parcel came today 😡", "sign"),
        ("밥 먹었어?", "밥 먹었어.", "sign"),
        ("You sold the car?", "You sold the car.", "sign"),
        ("Flights from Seoul to Paris", "Flights from Paris to Seoul", "order"),
        ("Send 10 to the north and 20 to the south", "Send 20 to the north and 10 to the south", "order"),
        ("Operating profit rose to EUR 5 million", "Operating profit fell to EUR 5 million", "word"),
        ("만 18세 이상인 사람만 신청할 수 있습니다", "만 18세 이하인 사람만 신청할 수 있습니다", "word"),
        ("담당자는 김민수입니다 문의 바랍니다", "담당자는 김민서입니다 문의 바랍니다", "word"),
        ("The lift in Building A is out of order", "The lift in Building B is out of order", "word"),
        ("The manager was hired last week", "The manager was fired last week", "word"),
        ("The patient has hypertension today", "The patient has hypotension today", "word"),
        ("The notice must be signed by the employer", "The notice must be signed by the employee", "word"),
        ("This was signed by Ann Anderson today", "This was signed by Ann Andersen today", "word"),
        ("A few of the people who came there liked it", "Few of the people who came there liked it", "word"),
        ("Use a vector<int> for the totals", "Use a vector<float> for the totals", "word"),
        ("明天我们去买房子，请准时。", "明天我们去卖房子，请准时。", "word"),
        ("heronr", "heron", "word"),
        ("Great film", "Great film if you like to be bored for hours on end, that is", "passage"),
        (f"{POST}Which is the largest lake?", f"{POST}Who painted the ceiling?", "word"),
        (STORY, f"{STORY} But the vote was later overturned.", "word"),
        (f"Ann wrote:\n{QUOTED}\nTry the beta. It works.", POST, "reply"),
        ("Scanned with SomeApp", "Scanned with SomeApp", "stamp"),
    ],
)  # fmt: skip
def test_substance_keeps_both(text, keeper, expected):
    assert expected in (kind(text, keeper), kind(keeper, text))
    assert kind(text, keeper)
    assert kind(keeper, text)


@pytest.mark.parametrize(
    ("negated", "plain"),
    [
        ("The water is not safe to drink", "The water is safe to drink"),
        ("The water ISN’T safe to drink", "The water is safe to drink"),
        ("The water is unsafe to drink", "The water is safe to drink"),
        ("The deposit is non-refundable", "The deposit is refundable"),
        ("주말에는 버스를 운행하지 않습니다", "주말에는 버스를 운행합니다"),
        ("이 영화 정말 재미없다", "이 영화 정말 재미있다"),
        ("여기 주차 안 됩니다", "여기 주차 됩니다"),
        ("여기 주차안됩니다", "여기 주차됩니다"),
        ("환불이 불가능합니다", "환불이 가능합니다"),
        ("图书馆明天不开放，请大家注意。", "图书馆明天开放，请大家注意。"),
        ("明日は営業しません。", "明日は営業します。"),
        ("Das Wasser ist nicht trinkbar", "Das Wasser ist trinkbar"),
        ("Le musée n'est pas ouvert", "Le musée est ouvert"),
        ("El museo no abre hoy", "El museo abre hoy"),
        ("Музей не работает", "Музей работает"),
        ("المتحف لا يفتح اليوم", "المتحف يفتح اليوم"),
        ("पानी साफ़ नहीं है", "पानी साफ़ है"),
        ("ร้านไม่เปิดวันนี้", "ร้านเปิดวันนี้"),
    ],
)
def test_a_negation_on_either_side(negated, plain):
    assert difference(negated, plain).reason.startswith("a negation added")
    assert difference(plain, negated).reason.startswith("a negation that only the keeper has")


@pytest.mark.parametrize(
    ("text", "keeper"),
    [
        ("It costs 10,000 won", "It costs 10000 won!"),
        ("Take 1,5 ml", "Take 1.50ml"),
        ("Wait 3 days", "Wait three days"),
        ("Lipids 19: 221-8", "Lipids 19: 221-228"),
        ("You can't park here", "You cannot park here"),
        ("Factor 6x^2 + 9x completely.", "Factor 6x^2+9x completely"),
        ("주차 안됩니다", "주차 안 됩니다"),
        ("How do I reset my pasword?", "How do I reset my password"),
        ("We recieve the parcel on time", "We receive the parcel on time"),
        ("비밀번호를 어떻게 재설정하나요?", "비밀번호를 어떻게 제설정하나요"),
        ("The colour of the centre", "The color of the center"),
        ("ZoÃ« MÃ¼ller", "Zoë Müller"),
        ("<p>Tea &amp; <b>cake</b> at “noon”</p>", 'Tea & cake at "noon"'),
        ("# Tea\n\n- **plum** jam\n- pear tart", "Tea\nplum jam\npear tart"),
        ("It is recom-\nmended for all", "It is recommended for all"),
        (POST.upper().replace("\n", " "), POST),
        (QUOTED, POST),
        (f"Date: Tue, 4 Mar 2025 10:15:02\n{POST}", f"Date: Mon, 3 Mar 2025 09:00:41\n{POST}"),
        (f"{POST}Views: 1,204", f"{POST}Views: 87"),
        (f"조회 120\n{POST}", f"조회 87\n{POST}"),
        (f"{POST}-- \nBob Lee\nHarbour Street 4", POST),
        (f"By Ann Lee, Staff Writer\n{STORY}\n© 2025 Harbour Post", f"LEITH (Reuters) - {STORY}"),
        (f"(서울=한들뉴스) 김 기자 = {KOREAN} <저작권자(c) 한들뉴스, 무단 전재-재배포 금지>", KOREAN),
    ],
)
def test_noise_leaves_a_copy_either_way(text, keeper):
    assert (difference(text, keeper), difference(keeper, text)) == (None, None)


@pytest.mark.parametrize(
    ("part", "whole"),
    [
        (STORY, f"{STORY} {POST}"),
        (STORY[:83], STORY),
        (STORY[:83] + "…", STORY),
        (STORY[:120].replace("repair", "repiar"), STORY),
        (KOREAN[:38], KOREAN * 2),
        (STORY, f"Harbour Post\nNews from the quay\n{STORY}\nOur shop has the best rope in town."),
    ],
)
def test_a_cut_text_goes_for_the_complete_one_and_never_the_reverse(part, whole):
    assert difference(part, whole) is None
    assert difference(whole, part)


HEADER = "# Copyright the Harbour authors. This file is free to use under the terms in the licence file.\n"
CLOCKS = "clocks:\n  - description: bus clock (from the top unit)\n  - description: audio clock (from the top unit)\n"


@pytest.mark.parametrize(
    ("text", "addition"),
    [
        (HEADER, "\nfrom harbour.ferry import Timetable\n"),
        (f"{HEADER}def leave(ferry):\n    return ferry.leave()\n", "\ndef stay(ferry):\n    return ferry\n"),
        (CLOCKS, "  - description: video clock (from the top unit)\n"),
        (
            "Write a short note that thanks the harbour council for the repair of the north pier.",
            " Write it in French.",
        ),
        (STORY, " This applies to weekdays only."),
        (STORY, " Taking a bicycle may require a permit."),
        (f"{STORY} Cars must wait at the gate.", f" {STORY.replace('north', 'south')} Dogs must be on a lead."),
        (" ".join(CLAUSES[:20]), f" {STORY} The rooms are not let for use as a shop."),
    ],
)
def test_a_whole_text_is_no_cut_of_another_version(text, addition):
    assert difference(text, text + addition)


def test_a_post_does_not_go_for_a_reply_that_repeats_it_unmarked():
    assert difference(POST, f"{STORY}\n\nBob\n----------\n{POST}")
    assert kind(POST, f"----- Original Message -----\n{POST}\nPerhaps you could set it to sleep less.") == "reply"


SCAN = (
    "Tbe harbour couneil voted on Tuesdav to repair tlie north pier, whieh storms darnaged last winter. "
    "Work shonld begin in tho spring, and the ferry will use the old slipwny until it is flnished."
)


def test_a_bad_scan_is_a_copy_but_buys_no_negation_or_other_word():
    assert difference(SCAN, STORY) is None
    for old, new in [("should", "should not"), ("spring", "autumn")]:
        assert difference(SCAN, STORY.replace(old, new))


def test_the_collection_tells_a_typo_from_another_good_word():
    text, keeper = "Please send the latter today", "Please send the letter today"
    assert find_difference(text, keeper, WordCounts.of([text, keeper, "a latter day", "a letter box"]))
    text, filler = "Please send the lxtter today", [f"letter {number} {STORY}" for number in range(100)]
    assert difference(text, keeper)
    assert find_difference(text, keeper, WordCounts.of([text, keeper, *filler])) is None


def test_the_whole_of_both_texts_is_read():
    lease = " ".join(CLAUSES)
    text, keeper = f"{lease.replace('clean', 'tidy', 300)} The rent is 1900.", f"{lease} The rent is 900."
    assert difference(text, keeper).reason == "a number changed: 1900, where the keeper has 900"


@pytest.mark.parametrize(
    ("text", "keeper", "expected"),
    [
        ("Profit went up by 5 percent", "There was a five percent rise in profit", None),
        ("It is not open", "It never opens", None),
        ("Profit went up by 5 percent", "There was a 6 percent rise in profit", "number"),
        ("Take 5 g daily", "Have 5 mg daily", "number"),
        ("The shop is open", "The store is not open", "negation"),
        ("The water is unsafe today", "That water is safe today", "negation"),
        ("Work out 12 + 4", "What is 12 / 4?", "sign"),
    ],
)
def test_a_paraphrase_may_change_all_but_numbers_signs_and_negation(text, keeper, expected):
    found = changed_fact(text, keeper, NO_COUNTS)
    assert (found and found.kind) == expected
