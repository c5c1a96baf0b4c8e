"""What rules 2 keep, what ``fold`` makes equal, and that rules 1 stay as they were released."""

import pickle

import pytest

import textsim
from textsim import InputError, Tokenizer, dedup, match, similarity
from textsim.text.numbers import numbers_in
from textsim.text.stemming import stem_all
from textsim.text.tokenizer import settings_of, stored_tokenizer
from textsim.text.words import locate_words

FOLD = Tokenizer(fold=True)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("paid,-42.50 (−3) x=–7 －５ -$5 $-5", "paid -42.50 -3 x -7 -5 $ -5 $ -5"),
        ("COVID-19 73-76 73–76 73--76 5%-10% 3월-5월 - 9 +/-2", "covid 19 73 76 73 76 73 76 5 10 3월 5월 9 2"),
        ("1e-5 영하 -5도", "1e -5 영하 -5도"),
        (".5 -.5 v.5 ...5 1,5 0,500 ٣٫٥", "0.5 -0.5 v 5 5 1.5 0.500 3.5"),
        ("10,000 1,000.50 1.000,50 1'000 1\u202f000 1,00,000", "10000 1000.50 1000.50 1000 1000 100000"),
        ("1.000.000 1.000 1,2,3 192.168.100.200", "1000000 1.000 1 2 3 192.168.100.200"),
        ("age < 18, p>.05, a≤b, c >= d, e≠f, 나이<18", "age < 18 p > 0.05 a <= b c >= d e != f 나이 < 18"),
        ("age<18 or age>65", "age < 18 or age > 65"),
        ("> one\n >> 2\n<b>x</b> <a id=1>3 a -> b => c <기생충>", "one 2 b x b a id 1 3 a b c 기생충"),
        ("$5 5€ ₩5,000 ￥5", "$ 5 5 € ₩ 5000 ¥ 5"),
        ("S4+ A+/A- Rh-, HER2- C++ A+++ 18+", "s4+ a+ a- rh- her2- c++ a+++ 18+"),
        ("a+b 1+1 pre- and post-war", "a b 1 1 pre and post war"),
        ("Skyforge™ 10² 1½ ①번 ㈜한빛 CO₂ ﬁne", "skyforge 10 2 1 1 2 1 번 주 한빛 co2 fine"),
        ("recom-\nmended recom-\r\n  mended recom\u00ad\nmended", "recommended recommended recommended"),
        ("grade A-\nnext COVID-\n19", "grade a- next covid 19"),
    ],
)
def test_tokens(text, tokens):
    assert Tokenizer("words")(text) == tokens.split()


def test_rules_1_are_the_released_tokens():
    text = "-42.50 < $1,5 .5 S4+ C++ Skyforge™ 10² recom-\nmended ٣ skies"
    tokens = "42.50 1 5 5 s4 c++ skyforgetm 102 recom mend ٣ sky"
    assert Tokenizer(rules=1, stem="english")(text) == tokens.split()


def test_rules_1_keep_the_released_stems():
    assert Tokenizer(rules=1, stem="english")("university universe") == ["univers", "univers"]
    assert Tokenizer(stem="english")("university universe") == ["universiti", "univers"]


@pytest.mark.parametrize("rules", [1, 2])
def test_a_stem_does_not_depend_on_the_words_before_it(rules):
    assert stem_all(["يكتبه", "كتبتم"], "arabic", rules)[1:] == stem_all(["كتبتم"], "arabic", rules)


def test_texts_that_differ_in_a_sign_are_both_kept():
    assert not len(dedup(["keep rows where age < 18", "keep rows where age > 18"], threshold=1))
    rows = [{"payee": "Corner Bakery", "amount": amount} for amount in ("-42.50", "42.50", "−42,50")]
    assert dedup(rows, columns=["payee", "amount"], metric="cosine").labels.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("query", "wrong", "right"),
    [
        ("Pear cider .5 l", "Pear cider 5 l", "Pear cider 0.5 l"),
        ("Olive oil 1,5 l", "Olive oil 5 l", "Olive oil 1.5 l"),
        ("Nimbus S4+", "Nimbus S4", "Nimbus S4+"),
    ],
)
def test_the_right_product_is_matched(query, wrong, right):
    assert list(match([query], [wrong, right])) == [(0, 1, 1.0)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("비정규직", "정규직"),
        ("시험에 불합격", "시험에 합격"),
        ("3개월", "3년"),
        ("학생 두 명", "학생 세 명"),
        ("학교에 가지 않는다", "학교에 간다"),
        ("학생이 아니다", "학생이다"),
    ],
)
def test_kiwi_keeps_prefixes_units_and_negation(a, b):
    assert Tokenizer("kiwi")(a) != Tokenizer("kiwi")(b)
    assert Tokenizer("kiwi", rules=2)(a) == Tokenizer("kiwi", rules=2)(b)


def test_kiwi_keeps_foreign_words_and_signs():
    assert Tokenizer("kiwi")("제목: Война и мир -3.5") == ["제목", "война", "и", "мир", "-3.5"]
    assert Tokenizer("kiwi", rules=1)("제목: Война и мир") == ["제목"]


@pytest.mark.parametrize("kind", ["auto", "chars", "tags"])
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Inés Muñoz Peña", "Ines Munoz Pena"),
        ("KIRMIZI ISPANAK", "kırmızı ıspanak"),
        ("کتاب مرکزی", "كتاب مركزي"),
        ("סֵפֶר יְלָדִים", "ספר ילדים"),
        ("みかん", "ミカン"),
        ("K.L.T. Shipping", "KLT Shipping"),
        ("node-js", "nodejs"),
        ("O’Brien", "OBrien"),
        ("010-0000-1234", "01000001234"),
        ("010 0000 1234", "010.0000.1234"),
    ],
)
def test_folding_makes_spellings_equal(kind, a, b):
    assert Tokenizer(kind, fold=True)(a) == Tokenizer(kind, fold=True)(b)
    assert Tokenizer(kind)(a) != Tokenizer(kind)(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("कमल", "कमला"),
        ("กิน", "กน"),
        ("かき", "かぎ"),
        ("1.5", "15"),
        ("-5", "5"),
        ("73-76", "7376"),
        ("3.14159265", "314159265"),
        ("2025-1-11", "2025-11-1"),
        ("10.1.12.113", "10.11.2.113"),
    ],
)
def test_folding_leaves_these_apart(a, b):
    assert FOLD(a) != FOLD(b)


def test_folded_hangul_is_compared_by_its_letters():
    tokenizer = Tokenizer("chars", fold=True)
    assert tokenizer("떡") == [" ㄷㄷ", "ㄷㄷㅓ", "ㄷㅓㄱ", "ㅓㄱ "]
    assert match(["떡뽁기"], ["떡국", "뽑기", "떡볶이"], tokenizer=tokenizer).right.tolist() == [2]


def test_folded_tags_survive_storing():
    tokenizer = Tokenizer("tags", fold=True, aliases={"STL": "St. Louis"})
    assert tokenizer("stl, St Louis, st.louis") == ["stlouis"] * 3
    assert stored_tokenizer(settings_of(tokenizer)) == pickle.loads(pickle.dumps(tokenizer)) == tokenizer


@pytest.mark.parametrize("metric", ["levenshtein", "jaro_winkler"])
def test_string_metrics_heed_fold_ignore_and_rules(metric):
    def score(a, b, **settings):
        return similarity(a, b, metric, tokenizer=Tokenizer(**settings))

    assert similarity("Skyforge™ −5", "skyforge -5", metric) == 1 > score("Skyforge™ −5", "skyforge -5", rules=1)
    assert score("K.L.T. Muñoz", "KLT Munoz", fold=True) == 1 > score("K.L.T. Muñoz", "KLT Munoz")
    assert score("<p>tea</p> @ann", "tea", ignore=["markup", "links"]) == 1
    assert score("<p></p>", "<p></p>", ignore="markup") == 0
    with pytest.raises(InputError, match="only its fold and ignore"):
        score("a", "b", fold=True, stem="english")


@pytest.mark.parametrize(
    "settings", [{"rules": 4}, {"rules": True}, {"fold": "yes"}, {"ignore": "html"}, {"ignore": 1}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(textsim.TextsimError, match=r"rules must|fold must|Cannot ignore"):
        Tokenizer(**settings)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("2025년 1학기", "2025 1"),
        ("2025-03-04 2025.03.04", "2025 03 04 2025 03 04"),
        ("−1.234,50 €, 10,000 and .5", "-1234.50 10000 0.5"),
        ("COVID-19, 10², ٣", "19 10 2 3"),
        ("none", ""),
    ],
)
def test_numbers_in(text, numbers):
    assert numbers_in(text) == numbers.split()


def test_words_know_their_place_in_the_text_as_given():
    text = "<p>The ＳＴＲＡßＥ™ &amp; cafe\u0301s: −1,000 recom-\nmended 녹차"
    words = locate_words(text, Tokenizer(fold=True, ignore="markup", stop_words=["the"], stem="english"))
    assert [(word.text, text[word.start : word.end]) for word in words] == [
        ("strass", "ＳＴＲＡßＥ"),
        ("cafe", "cafe\u0301s"),
        ("-1000", "−1,000"),
        ("recommend", "recom-\nmended"),
        ("녹", "녹"),
        ("차", "차"),
    ]
