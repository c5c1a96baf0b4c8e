from hypothesis import given, settings
from hypothesis import strategies as st

from textsim import Tokenizer
from textsim.text.places import find_places
from textsim.text.words import locate_words

PIECES = [
    *"aZ5 -.,$€<>=+'\nßİﬁ½²™…ㅋㅠ가中ｶﾞé😀\u0301\u0323\u11a8\u200b\u00ad\u00a0",
    *["recom-\n  mended", "1,000", "-.5", "-$ 5", "ab"],
]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=4))
def test_places_are_those_of_the_plain_tokenizer(texts):
    places, offsets = find_places(texts)
    for number, text in enumerate(texts):
        expected = [[word.start, word.end] for word in locate_words(text, Tokenizer())]
        assert places[offsets[number] : offsets[number + 1]].tolist() == expected
