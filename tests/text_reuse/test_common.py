import random

from textsim import passages


def test_the_holders_are_those_of_a_plain_search():
    draw = random.Random(0)
    blocks = [" ".join(f"b{block}w{word}" for word in range(8)) for block in range(6)]
    docs = [f"own{doc} " + f" and{doc} ".join(draw.sample(blocks[: 3 + doc % 4], 2)) for doc in range(40)]
    docs += docs[20:30]  # whole copies, which hold the blocks only at second hand
    common = passages(docs, min_words=5).most_common(100)
    assert {text for text, _ in common} >= set(blocks)
    assert [held for _, held in common] == [[at for at, doc in enumerate(docs) if text in doc] for text, _ in common]
    assert [len(held) for _, held in common] == sorted((len(held) for _, held in common), reverse=True)


def test_a_word_more_makes_no_second_passage():
    docs = ["a thanks sent from my phone", "b sent from my phone", "c thanks sent from my phone"]
    assert passages(docs, min_words=4).most_common() == [("sent from my phone", [0, 1, 2])]


def test_against_others_only_the_documents_count():
    found = passages(["x plum jam tart", "rye", "plum jam tart y"], ["plum jam tart"] * 3, min_words=3)
    assert found.most_common() == [("plum jam tart", [0, 2])]
    assert passages(["plum"]).most_common() == []
