import pytest

from textsim.text.differences import gravest_difference, numbers_differ

POST = (
    "I have been running the new driver for a week on two machines.\n"
    "The screen flickers whenever the laptop wakes from sleep, and the log fills with warnings.\n"
    "Has anybody found a way to stop it short of going back to the old release?\n"
)
QUOTED = "".join(f"> {line}" for line in POST.splitlines(keepends=True))
CLAUSES = [
    f"The tenant keeps room {chr(97 + n % 26)}{chr(97 + n // 26)} clean, dry and in good repair." for n in range(400)
]


def kind(text, keeper, column=""):
    difference = gravest_difference(text, keeper, column)
    return difference and difference.kind


@pytest.mark.parametrize(
    ("text", "keeper", "expected"),
    [
        ("Take 50 mg after meals", "Take 5 mg after meals", "amount"),
        ("Take 5 g after meals", "Take 5 mg after meals", "amount"),
        ("Tickets are $12 at the door", "Tickets are €12 at the door", "amount"),
        ("The rent is 1900 a month", "The rent is 900 a month", "amount"),
        ("The rent is 1900 a month", "The rent is 2000 a month", "amount"),
        ("참가비는 30,000원입니다", "참가비는 20,000원입니다", "amount"),
        ("2025년 2학기 국가장학금 신청 안내", "2025년 1학기 국가장학금 신청 안내", "number"),
        ("It will be -5 tonight", "It will be 5 tonight", "number"),
        ("keep rows where age < 18", "keep rows where age > 18", "number"),
        ("Send 10 to the north and 20 to the south", "Send 20 to the north and 10 to the south", "bare number"),
        ("Wait three days", "Wait two days", "number"),
        ("Harbour Growth Fund III", "Harbour Growth Fund II", "number"),
        ("会议五点开始，请准时参加。", "会议三点开始，请准时参加。", "number"),
        ("Apply by 2025-04-03", "Apply by 2025-03-04", "date"),
        ("The pool closes on Friday", "The pool closes on Monday", "date"),
        ("수영장은 금요일에 쉽니다", "수영장은 월요일에 쉽니다", "date"),
        ("Rocky 2", "Rocky", "extra"),
        ("Rocky", "Rocky 2", "extra"),
        (f"Date: Tue, 4 Mar 2025 10:15:02\n{POST}", f"Date: Mon, 3 Mar 2025 09:00:41\n{POST}", "incidental"),
        (f"Date: 4 April 2025\n{POST}", f"Date: 3 March 2025\n{POST}", "incidental"),
        (f"2025-03-04\n{POST}", f"2025-03-03\n{POST}", "date"),
        (f"{POST}Views: 1,204", f"{POST}Views: 87", "incidental"),
        (f"조회 120\n{POST}", f"조회 87\n{POST}", "incidental"),
        (f"Ann wrote:\n{QUOTED}\nTry the beta. It works.", POST, "reply"),
        (f"{POST}Rolling back the firmware cured it for me, although the fan is louder.", POST, "passage"),
        (
            "도서관은 금요일에 닫습니다. 연체료는 다음 달부터 부과되니 미리 반납해 주시기 바랍니다.",
            "도서관은 금요일에 닫습니다.",
            "passage",
        ),
    ],
)
def test_what_deserves_a_look(text, keeper, expected):
    assert kind(text, keeper) == expected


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
    assert gravest_difference(negated, plain).reason.startswith("a negation added")
    assert gravest_difference(plain, negated).reason.startswith("a negation that only the keeper has")


@pytest.mark.parametrize(
    ("text", "keeper"),
    [
        ("It costs 10,000 won", "It costs 10000 won!"),
        ("Take 1,5 ml", "Take 1.50ml"),
        ("Take 5 milligrams", "Take 5 mg"),
        ("Lipids 19: 221-8", "Lipids 19: 221-228"),
        ("마감 2025년 3월 4일", "마감 2025-03-04"),
        ("Bus 42 is late. We are very sorry for it.", "We are very sorry for it. Bus 42 is late."),
        ("You can't park here", "You cannot park here"),
        ("Sonata No. 5 in C", "Sonata 5 in C"),
        ("주차 안됩니다", "주차 안 됩니다"),
        ("주차 안내입니다", "주차 공지입니다"),
        ("".join(reversed(POST.splitlines(keepends=True))), POST),
        (POST.upper().replace("\n", " "), POST),
        (QUOTED, POST),
        (POST, f"{QUOTED}Rolling back the firmware cured it for me, although the fan is louder."),
        (CLAUSES[200], " ".join(CLAUSES).replace("room ad", "no room 7")),
    ],
)
def test_what_loses_nothing(text, keeper):
    assert gravest_difference(text, keeper) is None


def test_the_whole_of_both_texts_is_read():
    lease = " ".join(CLAUSES)
    text, keeper = f"{lease.replace('clean', 'tidy', 300)} The rent is 1900.", f"{lease} The rent is 900."
    assert gravest_difference(text, keeper).reason == "a number changed: 1900, where the keeper has 900"
    assert numbers_differ(text, keeper)


def test_a_column_says_what_its_numbers_are():
    assert [kind("12", "15", column) for column in ("unit_price", "floor", "views")] == [
        "amount",
        "bare number",
        "incidental",
    ]
