from hypothesis import given, settings
from hypothesis import strategies as st

from textsim.text.normalizing import Normalizer

PIECES = [*"aZ5 -.\nßİ½²₂™´…ㅋ가ｶﾞ\u0301\u200b\u00ad\u00a0", "000", " Plain Text That Is Long Enough To Be Cut Out 1"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.just(PIECES[-1]), max_size=10), st.sampled_from([1, 2]), st.booleans())
def test_a_text_is_normalised_alike_when_it_is_long_enough_to_be_cut(pieces, rules, fold):
    normalize, text, padding = Normalizer(rules, fold), "".join(pieces), " " + "x" * 500
    assert normalize(text + padding) == normalize(text) + padding
