import pickle
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textsim import InputError, Tokenizer, similarity
from textsim.runtime.work import Work
from textsim.text.display import printable
from textsim.text.words import locate_words
from textsim.vectors import counting, term_table, token_finder

TRICKY = "aC9.'’+# \n가각ㅋ我のーก้कािاه\u200c\u200d\u200b\u0301😀👩🏽❤\ufe0f🇰🇷🏴\U000e0067İß_\ud800\0"
texts = st.text(st.sampled_from(TRICKY) | st.characters(), max_size=30) | st.text(st.sampled_from(TRICKY), max_size=30)


@pytest.mark.parametrize(
    ("tokenizer", "text", "tokens"),
    [
        (Tokenizer("words"), "I paid 3.14, in C++/C#. snake_case", "i|paid|3.14|in|c++|c#|snake|case"),
        (Tokenizer("words"), "'Don’t' page#top #one#two", "don't|page|top|one|two"),
        (Tokenizer("words"), "ＳＴＲＡßＥ İzmir co\u00adop\u200berate", "strasse|izmir|cooperate"),
        (Tokenizer("words"), "'기생충'은 2019년", "기생충|은|2019년"),
        (Tokenizer("words"), "ok😀😀 👩🏽\u200d🚀 🇰🇷🇯🇵 ❤\ufe0f", "ok|😀|😀|👩🏽\u200d🚀|🇰🇷|🇯🇵|❤"),
        (Tokenizer("words"), "نامه\u200cای a\u200cb", "نامه\u200cای|ab"),
        (Tokenizer(), "C++개발 ก้า", "c++|개|발|개발|ก้|า|ก้า"),
        (Tokenizer(ngram=(1, 2)), "red tea 녹차", "red|tea|녹|차|red tea|tea 녹|녹차"),
        (Tokenizer("chars"), "a Tea 녹차", " a | te|tea|ea |녹|차|녹차"),
        (Tokenizer("chars", ngram=5), "a", " a "),
        (Tokenizer("shingles"), "one two, three four", "one two three|two three four"),
        (Tokenizer("shingles"), "무선 청소", "무선청|선청소"),
        (Tokenizer("shingles"), "too hot", "too hot"),
        (Tokenizer("tags"), " #C, C++;c#|.NET\nDeep_-learning,,-,c--", "c|c++|c#|.net|deep learning|c--"),
        (Tokenizer("tags", aliases={"ES": "js", "js": "JavaScript"}), ["es", "a, b"], "javascript|a, b"),
        (Tokenizer("tags"), ["a", None, float("nan")], "a"),
        (Tokenizer(stop_words="english", stem="english"), "The runners were running", "runner|run"),
        (Tokenizer(stop_words=["그리고", "THE"]), "the 물 그리고 불", "물|불"),
    ],
)
def test_tokens(tokenizer, text, tokens):
    assert tokenizer(text) == tokens.split("|")
    assert pickle.loads(pickle.dumps(tokenizer)) == tokenizer


def test_kiwi_keeps_content_morphemes():
    assert Tokenizer("kiwi")("고양이가 생선을 먹었다.") == ["고양이", "생선", "먹"]
    assert similarity("학교에서 공부했다", "학교는 공부를", tokenizer="kiwi") == 1.0


@pytest.mark.parametrize(
    "settings",
    [
        {"kind": "word"},
        {"ngram": 0},
        {"ngram": (3, 2)},
        {"stop_words": "korean"},
        {"stem": "klingon"},
        {"aliases": {"a": "b"}},
        {"kind": "tags", "ngram": 2},
        {"kind": "tags", "aliases": {"a": "b", "b": "a"}},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        Tokenizer(**settings)


def compiled_counts(docs, tokenizer, tune):
    tune(compile_delay=0)
    matrix, terms = counting.count_terms(docs, tokenizer, Work(2))
    assert isinstance(terms, term_table.TermTable)
    terms = list(terms)
    rows = (slice(*matrix.indptr[row : row + 2]) for row in range(len(docs)))
    return [{terms[c]: n for c, n in zip(matrix.indices[row], matrix.data[row], strict=True)} for row in rows]


@pytest.mark.parametrize("kind", ["auto", "words", "chars", "shingles"])
@settings(max_examples=200)
@given(docs=st.lists(texts, max_size=5), ngram=st.sampled_from([None, None, 1, (1, 2), (2, 4), 6]))
def test_compiled_tokens_equal_plain_ones(kind, docs, ngram, tune):
    tokenizer = Tokenizer(kind, ngram=ngram)
    assert compiled_counts(docs, tokenizer, tune) == [Counter(tokenizer(doc)) for doc in docs]


def generated_texts(count):
    """Short texts of all that the rules act on, then of numerals alone, and of comparisons alone."""
    signs = [*"aAbCE019.,'+-<>=!$€%/()_:\"`|@ \n\t\r"] * 2
    scripts = [*TRICKY, *"깎ミ・یـسֵй™²₂½㎏①Ⓐ−–≤≠\u00a0\u00ad٣٫５é´ıΣ"]
    pieces = [",000", ".000", "255", "010-", "1234", "the ", "running", "aaa", "-\n", "<b>", "&lt;", "www.", "그리고"]
    alphabets = [*signs, *scripts, *pieces], [*"0125789.,.,' -()/$e", "000", "000", "255"], [*"ab1<<>>=-!  \n/+.$가"]
    chance = random.Random(0)
    return ["".join(chance.choices(each, k=chance.randrange(15))) for each in alphabets for _ in range(count)]


@pytest.mark.parametrize("kind", ["auto", "words", "chars", "shingles"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"fold": True},
        {"rules": 1, "stem": "english"},
        {"rules": 1, "fold": True, "stop_words": ["the"]},
        {"ngram": (1, 2), "stem": "arabic", "ignore": ["markup", "links", "quotes"]},
        {"fold": True, "stem": "english", "stop_words": ["the", "a", "가", "그리고", "-1"]},
    ],
    ids=lambda options: "-".join(options),
)
def test_compiled_tokens_equal_plain_ones_with_every_option(kind, options, tune):
    tune(step_size=2000)
    docs, tokenizer = generated_texts(800 if kind == "words" else 150), Tokenizer(kind, **options)
    assert compiled_counts(docs, tokenizer, tune) == [Counter(tokenizer(doc)) for doc in docs]


@pytest.mark.parametrize("kind", ["auto", "shingles"])
def test_compiled_stems_of_spaced_text_equal_plain_ones(kind, tune):
    tune(step_size=30)
    docs = ["The runner runs, running", "", "the", "runs of the foxes", "fox", "the of", "the " * 20, "run"]
    docs += ["the foxes 여우 jumped over the walls", "jumping walls of the fox " * 2]  # Hangul takes the other path
    tokenizer = Tokenizer(kind, ngram=1, stop_words=["the", "of"], stem="english")
    assert compiled_counts(docs, tokenizer, tune) == [Counter(tokenizer(doc)) for doc in docs]


@pytest.mark.parametrize("kind", ["words", "tags"])
def test_located_words_are_the_tokens(kind):
    tokenizer = Tokenizer(kind, fold=True, ignore=["markup", "links", "quotes"])
    for doc in generated_texts(200):
        words = locate_words(doc, tokenizer)
        assert [word.text for word in words] == tokenizer(doc)
        assert all(0 <= word.start < word.end <= len(doc) for word in words)


def test_a_vocabulary_that_outgrows_the_cache_is_counted_alike(tune):
    numbers = np.random.default_rng(0).integers(2 * term_table.CACHED_SLOTS, size=(100, 10_000))
    docs = [" ".join(map(str, row)) for row in numbers.tolist()]
    assert compiled_counts(docs, Tokenizer(), tune) == [Counter(doc.split()) for doc in docs]


def test_every_code_point_is_classed_alike(tune):
    points = [*range(0x20100), *range(0x20100, 0x110000, 61)]
    docs = ["a" + "".join(map(chr, points[start : start + 50])) for start in range(0, len(points), 50)]
    assert compiled_counts(docs, Tokenizer(), tune) == [Counter(Tokenizer()(doc)) for doc in docs]


@pytest.mark.parametrize("rules", [1, 2])
def test_each_ascii_character_parts_words_in_the_kernel_as_it_does_in_python(rules, tune):
    tokenizer = Tokenizer(rules=rules)
    docs = [f"Ab{sign}cd ef{sign} {sign}gh i{sign}{sign} 7{sign}j k {sign} 8 é{sign}m" for sign in map(chr, range(129))]
    assert compiled_counts(docs, tokenizer, tune) == [Counter(tokenizer(doc)) for doc in docs]


@pytest.mark.parametrize("length", [1, 15, 16, 17, 33])
def test_a_word_is_one_term_wherever_it_stands(length, tune):
    word, other = "k" * length, "k" * (length - 1) + "q"
    [counts] = compiled_counts([f"{word} {other} {'z' * 20} {word}"], Tokenizer(), tune)
    assert (counts[word], counts[other]) == (2, 1)


def test_colliding_hashes_do_not_merge_terms(monkeypatch, tune):
    monkeypatch.setattr(term_table, "_hash_spans", lambda text, spans, factors, hashes: hashes.fill(7))
    assert compiled_counts(["ab ba ab abc a"], Tokenizer(), tune) == [{"ab": 2, "ba": 1, "abc": 1, "a": 1}]


@given(words=st.lists(st.builds(str.__add__, st.sampled_from(["", "abcdefg", "abcde", "가나", "é𠀀"]), texts)))
def test_the_table_orders_terms_as_sorted_does(words):
    [(_, table)] = token_finder.count_compiled(words, [slice(None)], Tokenizer("words"), Work())
    assert [table[number] for number in table.alphabetical()] == sorted(table)


def test_a_token_larger_than_the_table(tune):
    token = "x" * 3_000_000
    assert compiled_counts([f"{token} y {token}"], Tokenizer(), tune) == [{token: 2, "y": 1}]


def test_terminal_text():
    assert printable("a\x1b[31m\n\u202e물") == r"a\x1b[31m\n\u202e물"
