"""The legal forms of firms, such as Ltd and 주식회사, which say what a firm is and not which one."""

import re
from functools import cache
from itertools import takewhile

from textsim.values.scripts import plain_letters

_FORMS = {
    "co": "co, company, cie, compagnie, kompaniya",
    "ltd": "ltd, limited, co ltd, company limited, co limited, pty ltd, pte ltd, pvt ltd, private limited",
    "inc": "inc, incorporated, co inc",
    "corp": "corp, corporation",
    "llc": "llc, limited liability company, limited liability co, limited liability comp, ooo, tov,"
    " общество с ограниченной ответственностью, товариство з обмеженою відповідальністю",
    "llp": "llp, limited liability partnership",
    "lp": "lp, limited partnership",
    "plc": "plc, public limited company",
    "jsc": "jsc, ojsc, pjsc, joint stock company, open joint stock company, public joint stock company, oao, pao, ao,"
    " акционерное общество, открытое акционерное общество, публичное акционерное общество",
    "cjsc": "cjsc, zao, closed joint stock company, закрытое акционерное общество",
    "gmbh": "gmbh, gesellschaft mit beschränkter haftung, gesmbh, mbh",
    "kg": "gmbh co kg, co kg, kommanditgesellschaft, kgaa",
    "ag": "ag, aktiengesellschaft",
    "sa": "sa, société anonyme, sociedad anónima, sociedade anônima, spółka akcyjna, sa de cv",
    "sarl": "sarl, société à responsabilité limitée",
    "srl": "srl, società a responsabilità limitata, societatea cu răspundere limitată",
    "spa": "spa, società per azioni",
    "sl": "sl, sociedad limitada",
    "ltda": "ltda, limitada",
    "bv": "bv, besloten vennootschap",
    "nv": "nv, naamloze vennootschap",
    "ab": "ab, aktiebolag, aktiebolaget",
    "oy": "oy, oyj, osakeyhtiö",
    "spzoo": "sp zoo, sp z oo, spółka z ograniczoną odpowiedzialnością",
    "kk": "kk, kabushiki kaisha",
}
_ALSO_WORDS = {
    "co",
    "company",
    "limited",
    "spa",
    "sa",
    "ab",
    "ao",
    "lp",
    "sl",
    "kk",
    "ag",
    "oy",
    "nv",
    "bv",
    "pao",
    "tov",
}
"""Outside a list of firms, these may as well be a word, a state or a record format."""
_LEADING = {"llc", "jsc", "cjsc", "srl", "sarl", "ab", "oy", "nv", "kk"}
_UNSPACED_FORMS = {
    "ltd": r"주식회사|\(주\)|^주\)|株式会社|\(株\)|股份有限公司|有限责任公司|有限公司",
    "llc": r"유한책임회사|유한회사|\(유\)|有限会社|\(有\)|合同会社",
    "lp": r"합자회사|합명회사|\(합\)|合资会社",
    "association": r"사단법인|\(사\)|(?:一般|公益)?社[团団]法人",
    "foundation": r"재단법인|\(재\)|(?:一般|公益)?财[团団]法人",
}
_UNSPACED = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _UNSPACED_FORMS.items()))
LONGEST_FORM = 5


def cut_unspaced_form(text: str) -> tuple[str, str]:
    """A plain text without its Korean, Japanese or Chinese legal form, and the name of that form.

    >>> cut_unspaced_form("(주)한빛전자")
    (' 한빛전자', 'ltd')
    """
    found = None if text.isascii() else _UNSPACED.search(text)
    if not found or len(found[0]) == len(text):
        return text, ""
    return f"{text[: found.start()]} {text[found.end() :]}", found.lastgroup or ""


def cut_form(words: list[str], is_firm: bool) -> tuple[list[str], str]:
    """The words of a name without the legal form at either end, and the name of that form.

    >>> cut_form(["oao", "severny"], False), cut_form(["day", "spa"], False)
    ((['severny'], 'jsc'), (['day', 'spa'], ''))
    """
    forms, ends = _forms(is_firm)
    if is_firm and len(words) > 2 and len(words[-1]) == len(words[-2]) == 1:  # N. V.
        n_letters = sum(1 for _ in takewhile(lambda word: len(word) == 1, words[:0:-1]))
        if form := forms.get("".join(words[-n_letters:])):
            return words[:-n_letters], form
    if len(words) < 2 or (words[0] not in ends and words[-1] not in ends):
        return words, ""
    for size in range(min(LONGEST_FORM, len(words) - 1), 0, -1):
        if form := forms.get(" ".join(words[-size:])):
            return words[:-size], form
        if (form := forms.get(" ".join(words[:size]), "")) in _LEADING:
            return words[size:], form
    return words, ""


@cache
def _forms(is_firm: bool) -> tuple[dict[str, str], set[str]]:
    """The form of each spelling, and the words that a spelling starts or ends with."""
    forms = {plain_letters(each): form for form, spellings in _FORMS.items() for each in spellings.split(", ")}
    if is_firm:
        from cleanco.termdata import terms_by_country

        terms = {plain_letters(term).replace(".", "").strip() for terms in terms_by_country.values() for term in terms}
        forms = {term: term.replace(" ", "") for term in terms - {"uk", "private", "unlimited", "company"}} | forms
    else:
        forms = {spelling: form for spelling, form in forms.items() if spelling not in _ALSO_WORDS}
    return forms, {spelling.split()[end] for spelling in forms for end in (0, -1)}
