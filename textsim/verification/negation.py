"""Finds the words that negate, in the languages with the most text."""

import re

_BY_LANGUAGE = {
    "English": "not no never none nor neither nothing nobody nowhere without cannot non"
    " dont doesnt didnt isnt arent wasnt werent hasnt havent couldnt shouldnt wouldnt cant wont",
    "German": "nicht nichts nie niemals kein keine keinem keinen keiner keines ohne weder",
    "French": "pas jamais aucun aucune sans rien",
    "Spanish": "nunca jamás ningún ninguno ninguna sin tampoco",
    "Portuguese": "não nao nem nenhum nenhuma sem",
    "Italian": "senza nessun nessuno nessuna",
    "Dutch": "niet geen nooit zonder",
    "Scandinavian": "inte ikke aldrig aldri ingen utan uden uten",
    "Slavic": "не нет ни ні без нельзя никогда немає ніколи bez nigdy",
    "Turkish": "değil değildir yok yoktur asla",
    "Arabic": "لا ولا لم ولم لن ولن ليس ليست غير بدون عدم",
    "Persian": "نیست نمی ندارد",
    "Hebrew": "לא ולא שלא אין ואין ללא בלי",
    "Hindi": "नहीं न मत बिना",
    "Vietnamese": "không chưa chẳng đừng",
    "Indonesian": "tidak bukan tanpa belum jangan",
}
_NEGATIONS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
_ENDINGS = ("n't", "mıyor", "miyor", "muyor", "müyor", "madı", "mayacak", "meyecek", "maz", "lmez", "emez")
_WORD = re.compile(r"no\. |no[.:#]? ?\d|[\w\u0900-\u0963]+(?:'t\b)?")  # "no. 5" is one; so are Devanagari's vowel signs

# 안 also starts and ends many nouns (안내, 동안), so it needs a space on each side, or a common verb after it.
_KOREAN = (
    r"안(?<![가-힣]안)(?![가-힣])",
    r"안(?<![동편불방제보]안)(?=[되된될됨됩돼됐하한할함합해했좋맞받먹웃무옴와왔봐봤본볼봄나난남났]|들[어었리])",
    r"못(?<![잘연]못)|않|없|아[니닌님닙냐닐녜]|불가(?!피)|금지",
    r"지\s?(?:마[세십시라]|말[아고것라자]|마(?![가-힣]))",
)
_CHINESE_AND_JAPANESE = r"[不没沒无無勿]|未(?![来來])|非(?!常)|禁止|ない|なかっ|なく|ません|なし|[せらわかれ]ず"
_THAI = "ไม่|ห้าม"
_INSIDE_A_WORD = re.compile("|".join((*_KOREAN, _CHINESE_AND_JAPANESE, _THAI)))

_PREFIXED = re.compile(r"\b(?:(?:un|in|im|il|ir|non|dis|не)(\w{4,})|[불비무미부]([가-힣]{2,}))")


def negations_in(text: str) -> list[str]:
    """The negations of a normalised text.

    >>> negations_in("don't park at no. 5"), negations_in("안내: 주차는 안 됩니다"), negations_in("明天不开门")
    (["don't"], ['안'], ['不'])
    """
    words = [word for word in _WORD.findall(text) if word in _NEGATIONS or word.endswith(_ENDINGS)]
    return words if text.isascii() else words + _INSIDE_A_WORD.findall(text)


def negated_by_prefix(text: str, other: str) -> str | None:
    """A word of a normalised text that stands where ``other`` has the same word without a negative prefix.

    >>> negated_by_prefix("quite unsafe", "safe"), negated_by_prefix("비공개입니다", "공개입니다")
    ('unsafe', '비공개입니다')
    """
    for found in _PREFIXED.finditer(text):
        stem, other_words = found[1] or found[2], _WORD.findall(other)
        only_spaced_apart = found[0] in "".join(other_words)
        if stem in other_words and stem not in _WORD.findall(text) and not only_spaced_apart:
            return found[0]
    return None
