import random

import numpy as np
import pytest

from textsim import InputError, Tokenizer, dedup, match, pairs, similarity

RNG = random.Random(0)


def prose(length):
    return " ".join(f"w{RNG.randrange(5000)}" for _ in range(length))


def korean(length):
    return " ".join("".join(chr(0xAC00 + RNG.randrange(900)) for _ in range(3)) for _ in range(length))


def edited(text, changes=3):
    words = text.split()
    for at in RNG.sample(range(len(words)), changes):
        words[at] = prose(1)
    return " ".join(words)


PROMPT, ARTICLE = prose(300), prose(200)
QUESTIONS = [prose(7) for _ in range(6)]
CHATS = [f"{PROMPT}\n{question}" for question in QUESTIONS]


@pytest.mark.parametrize("write", [prose, korean])
def test_a_shared_prompt_makes_no_copies(write):
    prompt = write(300)
    chats = [f"{prompt}\n{write(7)}" for _ in range(6)]
    chats += [chats[2], chats[3].upper()]
    plain, ignoring = (dedup(chats, metric="cosine", ignore_boilerplate=each) for each in (False, True))
    assert [pair[:2] for pair in dedup(chats)] == [(6, 2), (7, 3)]
    assert (len(plain), plain.boilerplate) == (7, None)
    assert plain.suspected_boilerplate.text == prompt
    assert [pair[:2] for pair in ignoring] == [(6, 2), (7, 3)]
    assert (ignoring.boilerplate, ignoring.suspected_boilerplate) == ((prompt, 8), None)


def test_the_score_is_that_of_the_rest():
    rests = [*QUESTIONS, f"{prose(2)} {QUESTIONS[0]}"]
    found = pairs([f"{PROMPT} {rest}" for rest in rests], threshold=0.1, ignore_boilerplate=True)
    assert list(found) == [(0, 6, pytest.approx(similarity(rests[0], rests[6], corpus=rests)))]
    assert {term.term for term in found.explain(0, 6).shared} == set(QUESTIONS[0].split())


def test_a_run_is_counted_across_both_collections():
    assert match(CHATS[:2], CHATS[1:3], ignore_boilerplate=True).left.tolist() == [1]
    assert dedup(CHATS[:2], against=CHATS[1:3], ignore_boilerplate=True).removed.tolist() == [1]
    assert dedup(CHATS[:2], ignore_boilerplate=True).boilerplate is None


@pytest.mark.parametrize(
    "copies",
    [
        [ARTICLE] * 50,
        [f"{ARTICLE} (copy {number})" for number in range(50)],
        [edited(ARTICLE) for _ in range(50)],
        [edited(ARTICLE, 1) for _ in range(50)] + [f"{ARTICLE} {question}" for question in QUESTIONS[:4]],
    ],
    ids=["exact", "numbered", "edited", "some with a comment"],
)
def test_fifty_copies_are_still_copies(copies):
    result = dedup([*CHATS, *copies], metric="cosine", threshold=0.7, ignore_boilerplate=True)
    assert result.kept.tolist() == list(range(7))
    assert dedup(copies, metric="cosine").suspected_boilerplate is None


def test_families_of_copies_lose_their_common_footer():
    articles = [prose(60) for _ in range(3)]
    docs = [f"{edited(article, 1)} {PROMPT}" for article in articles * 10]
    assert dedup(docs, metric="cosine", threshold=0.7, ignore_boilerplate=True).labels.tolist() == [0, 1, 2] * 10


def test_a_document_of_boilerplate_alone_is_compared_whole():
    result = dedup([*CHATS, PROMPT, PROMPT, None], ignore_boilerplate=True)
    assert (list(result), result.empty.tolist()) == ([(7, 6, 1.0)], [8])


def test_markup_goes_before_the_cut():
    pages = [f'<p class="{number}">{PROMPT} <b title="{PROMPT}">{prose(7)}</b>' for number in range(4)]
    result = dedup(pages, tokenizer=Tokenizer(ignore="markup"), metric="cosine", threshold=0.1, ignore_boilerplate=True)
    assert len(result) == 0


def test_each_column_of_a_table_has_its_own_boilerplate():
    rows = [{"role": "user", "text": chat} for chat in [*CHATS, CHATS[0]]]
    assert dedup(rows, metric="cosine", ignore_boilerplate=True).removed.tolist() == [6]


@pytest.mark.parametrize("docs", [np.eye(3), [["ready", "tokens"]] * 3])
def test_it_needs_texts(docs):
    with pytest.raises(InputError, match="needs texts"):
        dedup(docs, ignore_boilerplate=True)


def test_it_is_true_or_false():
    with pytest.raises(InputError, match="True or False"):
        dedup(CHATS, ignore_boilerplate="no")
