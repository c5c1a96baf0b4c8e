import pytest

from textsim import Tokenizer, dedup

POST = "The ferry to the island leaves at nine and returns before the evening tide turns."
OUTLOOK_FIELDS = "From: Ann\nSent: Monday, 4 March 2024 09:10\nTo: Bob\nSubject: Ferry\n\n"


def words(text, ignore):
    return " ".join(Tokenizer("words", ignore=ignore)(text))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("&quot;<b>금리</b> 동결&quot; 전망", "금리 동결 전망"),
        ("un<i>believ</i>able<br/>next<P>one</P>two", "unbelievable next one two"),
        ('<img src="a>b"\n alt=x>caf&eacute; &#44032;', "café 가"),
        ("<!DOCTYPE html><style>p {}</style><script>a<b</script><!-- note -->text", "text"),
        ("a<b and c>d, x &lt; 5, AT&T", "a < b and c > d x < 5 at t"),
        ("10<sup>2</sup> CO<sub>2</sub>", "10 2 co2"),
    ],
)
def test_markup(text, left):
    assert words(text, "markup") == left


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("see https://example.com/a_(b)?c=1#d, HTTP://EXAMPLE.ORG or www.example.net.", "see or"),
        ("go example.io/x1 [here](http://example.com/y)", "go here"),
        ("ann.b+c@example.co.kr로 보내 @bob_1 @홍길동", "로 보내"),
        ("https://example.com/wiki/서울 http://example.com/x에서", "에서"),
        ("Example.com sells Node.js/React, 5@3", "example com sells node js react 5 3"),
    ],
)
def test_links(text, left):
    assert words(text, "links") == left


@pytest.mark.parametrize("mark", [">", "> > ", "| ", ": ", "# ", "|> ", "AB> ", "  Ann> ", "} ", "   "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_marked_quotes_go_with_their_attribution(mark, line_end):
    reply = f"In article <1@example.com>,\nann@example.com writes:\n\n{mark}{POST}\nNot today.\n{mark}Why?\nFog."
    assert words(reply.replace("\n", line_end), "quotes") == "not today fog"


@pytest.mark.parametrize(
    "below",
    [
        f"On Mon, 4 Mar 2024 at 09:10, Ann <ann@example.com>\nwrote:\n> {POST}",
        f"On Mon, 4 Mar 2024 at 09:10, Ann wrote:\n{POST}",
        f"2024년 3월 4일 (월) 오전 9:10, 김하나 <hana@example.com>님이 작성:\n{POST}",
        f"-----Original Message-----\n{OUTLOOK_FIELDS}{POST}",
        f"-----Original Message-----\n{OUTLOOK_FIELDS}Cy wrote:\n> When?\n{POST}",
        f"________________________________\n{OUTLOOK_FIELDS}{POST}",
        f"--------- 원본 메일 ---------\n보낸사람: 김하나\n받는사람: 이두리\n날짜: 2024.03.04\n제목: 배\n\n{POST}",
        f"보낸 사람: 김하나\n보낸 날짜: 2024년 3월 4일\n받는 사람: 이두리\n제목: 배\n\n{POST}",
        f": {POST}",
        f"| {POST}",
        "-- \nBob, harbour office",
        "Sent from my phone",
    ],
)
def test_what_stands_below_a_reply_goes(below):
    assert words(f"Not today.\n\n{below}\n", "quotes") == "not today"


@pytest.mark.parametrize(
    "text",
    [
        "# Ferries\nThey leave at nine.",
        "| day | time |\n| Monday | nine |",
        "Good news\n:-) it sails",
        "#include <stdio.h>\n#define N 1",
        "mysql> select 1;\nmysql> select 2;",
        "The log says:\n\n   no such ferry",
        f"{OUTLOOK_FIELDS}{POST}",
        f"See this.\n---------- Forwarded message ----------\n{OUTLOOK_FIELDS}{POST}",
    ],
)
def test_an_authors_own_lines_stay(text):
    assert words(text, "quotes") == words(text, ())


def test_a_reply_is_no_copy_of_what_it_quotes():
    docs = [POST * 5, f"> {POST * 5}\nNot today. There is fog."]
    assert [len(dedup(docs, metric="cosine", tokenizer=Tokenizer(ignore=each))) for each in ((), "quotes")] == [1, 0]
    assert not len(dedup(docs))


def test_links_neither_hide_copies_nor_make_them():
    link = "https://example.com/track?" + "&".join(f"key{n}=value{n}" for n in range(40))
    products = [f"{name} {link}" for name in ("kettle", "lamp", "chair")]
    advertisements = ["Big sale today example.io/a1 @ann", "Big sale today example.io/zz9 @bob"]
    docs = products + advertisements
    assert dedup(docs, metric="cosine").labels.tolist() == [0, 0, 0, 3, 4]
    assert dedup(docs, tokenizer=Tokenizer(ignore="links")).labels.tolist() == [0, 1, 2, 3, 3]
