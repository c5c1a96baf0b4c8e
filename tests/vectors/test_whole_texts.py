"""The models here keep to the parts of sentence-transformers' interface that textsim reads."""

import math
import re
from types import SimpleNamespace

import numpy as np
import pytest
from encoders import ShortSighted, ToyModel

import textsim

START = "plum jam tart oil " * 4


class FastTokenizer:
    is_fast, unk_token_id = True, 0

    def __call__(self, text, **_):
        words = list(re.finditer(r"\S+", text))
        return {"input_ids": [int(word[0].isascii()) for word in words], "offset_mapping": [w.span() for w in words]}


class Prompted(ToyModel):
    """Reads its prompt and then the text, as far as its window, and knows only ASCII."""

    max_seq_length, tokenizer, default_prompt_name = 16, FastTokenizer(), "query"

    def __init__(self):
        super().__init__()
        self.prompts = {"query": "a b c d e f g h "}

    def words(self, text):
        words = super().words(self.prompts["query"] + text)[: self.max_seq_length]
        return [word if word.isascii() else "[UNK]" for word in words]


class TruncatingTokenizer:
    def __init__(self):
        self.truncation = {"max_length": 16}

    def no_truncation(self):
        self.truncation = None

    def token_to_id(self, token):
        return 0 if token == "[UNK]" else None

    def encode(self, text, add_special_tokens):
        ids, offsets = (part[: self.truncation and 16] for part in FastTokenizer()(text).values())
        return SimpleNamespace(ids=ids, offsets=offsets)


class Static(ToyModel):
    max_seq_length, tokenizer = math.inf, TruncatingTokenizer()

    def words(self, text):
        return [word if word.isascii() else "[UNK]" for word in super().words(text)[:16]]


@pytest.fixture(params=["model", "vectorizer"])
def score(request):
    blend = {"blend": 1} if request.param == "model" else {}
    return lambda a, b, model: textsim.similarity(a, b, **{request.param: model}, **blend)


@pytest.mark.parametrize("model", [ShortSighted(), Prompted(), Static()], ids=lambda model: type(model).__name__)
def test_every_word_of_a_long_text_counts(score, model):
    words = (START * 2).split()
    for at in range(len(words)):
        assert score(" ".join(words), " ".join([*words[:at], "car", *words[at + 1 :]]), model) < 0.9999


@pytest.mark.parametrize("model", [Prompted(), Static()], ids=["prompted", "static"])
def test_a_script_that_the_model_lacks_counts_by_its_letters(score, model):
    text = "ฉันชอบกินข้าวผัด ทุกวันตอนเช้า"
    assert score(text, "รถไฟออกจากสถานี เวลาเก้าโมง", model) < 0.3
    assert score(text, text + "ๆ", model) > 0.8
    assert score(text, text, model) == 1


def test_a_short_text_keeps_the_models_own_vector():
    a, b = ShortSighted().encode(["plum jam", "car"])
    distance = textsim.distance("plum jam", "car", "euclidean", vectorizer=ShortSighted())
    assert distance == pytest.approx(np.linalg.norm(a - b))
