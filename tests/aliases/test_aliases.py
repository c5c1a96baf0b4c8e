import numpy as np
import pytest
from encoders import ToyModel
from hypothesis import given, settings
from hypothesis import strategies as st

import textsim
from textsim import find_aliases


@pytest.mark.parametrize(
    ("variant", "tag", "reason"),
    [
        ("Machine_Learning", "machine-learning", "letter case or separators"),
        ("NodeJS", "node.js", "spacing"),
        ("머신 러닝", "머신러닝", "spacing"),
        ("libraries", "library", "plural or spelling"),
        ("localisation", "localization", "plural or spelling"),
        ("k8s", "kubernetes", "numeronym"),
        ("cpp", "C++", "sign spelt out"),
        ("dotnet", ".NET", "sign spelt out"),
        ("nlp", "natural language processing", "acronym"),
        ("infosec", "information security", "contraction"),
        ("pyhton", "python", "typo"),
        ("kubernets", "kubernetes", "typo"),
        ("golang", "go", "filler word"),
        ("rust-lang", "rust", "filler word"),
        ("html5", "html", "only version"),
        ("컨텐츠", "콘텐츠", "loanword spelling"),
        ("메세지", "메시지", "loanword spelling"),
        ("워크샵", "워크숍", "loanword spelling"),
        ("파이썬", "python", "loanword"),
        ("이순신", "yi sun-sin", "romanisation"),
        ("機器學習", "机器学习", "accents or script"),
        ("cafÃ©", "café", "letter case or separators"),
        ("web-dev", "web development", "clipped word"),
        ("fine-tune", "fine-tuning", "word form"),
    ],
)
def test_the_commoner_spelling_stays(variant, tag, reason):
    found = find_aliases([variant, tag, tag, "plum jam"])
    assert (found, found.reasons) == ({variant: tag}, {variant: reason})
    assert find_aliases([variant, tag, variant]) == {tag: variant}


class SeesNoDifference:
    def encode(self, texts):
        return np.ones((len(texts), 4))


@pytest.mark.parametrize("model", [None, SeesNoDifference()])
@pytest.mark.parametrize(
    "tags",
    [
        ["C", "C++", "C#", "c--"],
        ["python", "python2", "python3", "python3.11"],
        ["net", ".net"],
        ["sync", "async"],
        ["supervised learning", "unsupervised learning"],
        ["text to speech", "speech to text"],
    ],
)
def test_numbers_signs_and_opposites_keep_tags_apart(tags, model):
    assert find_aliases(tags, model=model) == {}


def test_a_spelt_out_sign_is_no_bridge():
    assert find_aliases(["c", "cpp", "c++", "c++", "c-lang"], model=SeesNoDifference()) == {"cpp": "c++", "c-lang": "c"}


def test_look_alikes_stay_apart():
    tags = "java javascript react preact react-native nextjs nuxtjs http https news new ftp sftp market marketing"
    assert find_aliases([*tags.split(), "microeconomics", "macroeconomics"]) == {}


def test_korean_words_one_vowel_apart_stay_apart():
    tags = "감사원 검사원 모래 모레 결재 결제 근대 근데 개발 계발 사과 poison 파이썬 커피 카피"
    assert find_aliases(tags.split()) == {}


def test_an_acronym_that_fits_two_tags_needs_one_to_be_far_commoner():
    assert find_aliases({"atm": 1, "air traffic management": 5, "automated teller machine": 5}) == {}
    assert find_aliases({"atm": 1, "air traffic management": 1, "automated teller machine": 50}) == {
        "atm": "automated teller machine"
    }


def test_an_established_tag_is_no_mere_extension():
    assert find_aliases({"search": 90, "search-engine": 40}) == {}


def test_a_model_finds_synonyms_and_a_threshold_asks_for_more():
    tags = ["car", "car", "automobile", "jam", "cars", "plum jam", "plumjam"]
    assert find_aliases(tags, model=ToyModel())["automobile"] == "car"
    assert find_aliases(tags, threshold=1) == {"plumjam": "plum jam"}


def test_tags_come_in_any_usual_form():
    forms = [["k8s; kubernetes", None, "kubernetes, "], [{"k8s", "kubernetes"}, [], ["kubernetes"]]]
    assert [find_aliases(tags) for tags in forms] == [{"k8s": "kubernetes"}] * 2
    assert find_aliases([]) == find_aliases([], model=ToyModel()) == {}
    for wrong in ("k8s", np.eye(2), {"k8s": "kubernetes"}):
        with pytest.raises(textsim.InputError):
            find_aliases(wrong)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("abS8 +#.-녹", max_size=5), max_size=12))
def test_a_tokenizer_takes_any_result(tags):
    found = find_aliases([tags])
    tokenizer = textsim.Tokenizer("tags", aliases=found)
    assert not found.keys() & found.values()
    assert all(tokenizer([variant]) == tokenizer([tag]) for variant, tag in found.items())
