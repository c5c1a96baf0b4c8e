"""Postal addresses. Their numbers decide: 12 Quay Street is not 14, and flat 2A is not 2B."""

import re
from collections.abc import Sequence

from textsim.values.kind import share
from textsim.values.scripts import plain_letters
from textsim.values.texts import Texts

_STREETS = {
    "st": "street str saint", "ave": "avenue av avenida", "rd": "road", "blvd": "boulevard bd", "dr": "drive",
    "ln": "lane", "ct": "court", "pl": "place", "sq": "square", "hwy": "highway", "pkwy": "parkway", "ter": "terrace",
    "cres": "crescent", "cl": "close", "cir": "circle", "cct": "circuit", "way": "wy", "ul": "ulitsa ulica",
    "apt": "apartment flat unit suite ste kv kvartira", "fl": "floor", "bldg": "building",
}  # fmt: skip
_PLACES = {
    "north": "n", "south": "s", "east": "e", "west": "w", "northeast": "ne", "northwest": "nw", "southeast": "se",
    "southwest": "sw", "mt": "mount",
    "서울": "서울특별시 서울시", "부산": "부산광역시 부산시", "대구": "대구광역시 대구시", "인천": "인천광역시 인천시",
    "광주": "광주광역시", "대전": "대전광역시 대전시", "울산": "울산광역시 울산시", "세종": "세종특별자치시 세종시",
    "경기": "경기도", "강원": "강원도 강원특별자치도", "충북": "충청북도", "충남": "충청남도", "전남": "전라남도",
    "전북": "전라북도 전북특별자치도", "경북": "경상북도", "경남": "경상남도", "제주": "제주도 제주특별자치도",
}  # fmt: skip
_SPELLINGS = {word: usual for usual, words in (_STREETS | _PLACES).items() for word in words.split()}
_STREET_WORDS = "|".join([*_STREETS, *" ".join(_STREETS.values()).split(), "rue", "via", "calle", "rua", "row"])
_ADDRESS = re.compile(
    rf"[0-9].*\b(?:{_STREET_WORDS})\b|\b(?:{_STREET_WORDS})\b.*[0-9]| (?:street|road|avenue|place|lane|drive|crescent)$"
    r"|(?:strasse|str\.|weg|platz|straat|gatan|veien) ?[0-9]|[가-힣](?:로|길|동|리) ?[0-9]|丁目|[路街道][0-9]+号"
)
_STRASSE = re.compile(r" ?stra(?:ss|s)e\b|(?<=[a-z]{3})str\b")
_KOREAN_NUMBER = re.compile(r"(?<=[로길동리호층])(?=[0-9])|(?<=[0-9])번지|(?<![가-힣])제(?=[0-9])")
_HOUSE_LETTER = re.compile(r"(?<=[0-9])[- ](?=[a-d]\b)")
_BEFORE_A_WORD = re.compile(r"(?<=[0-9]) (?=[a-z])")


class Addresses(Texts):
    """Street types, compass points and Korean provinces are written one way."""

    name = noun = "address"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(lambda cell: len(cell) < 150 and _ADDRESS.search(plain_letters(cell)), sample) >= 0.5

    def split(self, text: str) -> list[str]:
        text = _STRASSE.sub(" st ", text) if "str" in text else text
        text = text.replace("#", " apt ") if text.isascii() else _KOREAN_NUMBER.sub(" ", text)
        text = _BEFORE_A_WORD.sub(", ", _HOUSE_LETTER.sub("", text))  # 361 W 46th Street holds no watts
        words = [_SPELLINGS.get(word, word) for word in super().split(text)]
        return [word for before, word in zip(["", *words], words, strict=False) if not before == word == "apt"]
