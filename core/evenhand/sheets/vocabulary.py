"""Words that people put in tables to say what a row or column is, in the usual languages."""

import re
import unicodedata


def _any(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()), re.IGNORECASE)


NAME = _any(
    r"(card|full|display)?[\W_]?names? title titel titre t[ií]tulo nom nome nombre naam namn navn"
    r" nazwa n[aá]zev nimi bezeichnung individual model+o? название имя 名前 名称"
)
ITEM = _any(r"cards? karte carta carte item character player team country city animal level")
CATEGORY = _any(
    r"categor(y|ies) kategorien? cat[eé]gor[ií][ae]s? attributes? stats? propert(y|ies)"
)
LABEL = _any(
    r"((card|karten?|row|serial|set|deck|collector|pok[eé]dex|dex)[\W_]?)?"
    r"(id|no\.?|nr\.?|n[°º]\.?|№|\#|num\.?|number|nummer|n[uú]m[eé]ro|index|idx|c[oó]d(e|igo))"
    r" .*[\W_]id id[\W_].* .*(?-i:[a-z]I[dD]) unnamed:\s?\d+ pk key uuid sku isbn ean"
)
PERHAPS_LABEL = _any(r"card karte carta carte page set")
COPIES = _any(
    r"((card|deck|max)[\W_]?)?(qty\.?|quantity|copies|count)"
    r" (no\.?|number|\#)\sof\s(copies|cards)"
    r" (copies|number|count|qty|\#)\s(in|per)\s(the\s)?deck num[\W_]?copies anzahl"
    r" menge exemplare? exemplaires quantit[eéà] quantidade cantidad c[oó]pias aantal"
)
PART = _any(r"[(\[].*[)\]] min\.? max\.?")
"""A lower heading that says nothing without the one above it."""
GRAND_TOTAL = _any(r"(grand|sub)[\s-]?totals?:? total\sresult gesamtergebnis totals?:")
STATISTIC = _any(r"(totals?|sum|average|avg|mean|median|count|min(imum)?|max(imum)?|std\s?dev)\b")
TOTAL = _any(r"((grand\s|sub)?totals?|sum(me)?|gesamt|average|avg|mean|median|durchschnitt):?")
PIVOT = _any(
    r"(row|column)\slabels zeilenbeschriftungen étiquettes\sde\slignes etiquetas\sde\sfila"
    r" (sum|average|counta?|max|min)\s(of|-)\s.+ (summe|mittelwert|anzahl)\s(von|-)\s.+"
)
REMARK = _any(r"(units?|einheit(en)?|unit[eé]s?|unidad(e|es)?|description|labels?|notes?):?")
MISSING = _any(r"[-\u2013\u2014?]* n/?a n\.a\. \#n/a nan null none unk(nown)? tb[acd] k\.\s?a\.")
BLANKS = ("", "-", "\u2013", "\u2014")
PRICE = _any(
    r"(?<![^\W_])(costs?|prices?|mana|cmc|kosten|preis|co[uû]t|prix|cost[eo]|precio)(?![^\W_])"
)
VALUES = _any(r"stats? statistics values attributes attrs properties categories ratings werte")

WAY_HEADING = _any(
    r"(?<![^\W_])(wins?|winn(er|ing)|direction|better|best|order|sort|sentido)(?![^\W_])"
    r" (?-i:[a-z](Wins?|Better|Order))\b compar gewinn sieg richtung"
)
"""Stricter than `about_winning`, for a row that could be an item."""
_WAY = _any(r"win direction better best order compar sort gewinn sieg richtung sentido")
_LOWER = r"lower|lowest|smaller|smallest|less|fewer|min(imum)?|niedriger|kleiner|menor|minore|↓|▼"
_HIGHER = (
    r"higher|highest|larger|largest|bigger|biggest|greater|more|max(imum)?|höher|größer|maior|mayor"
    r"|maggiore|↑|▲"
)
# Alone, these could as well be an item's own values.
_LOW, _HIGH = r"low|small|down|niedrig|<|-|-1", r"high|big|large|up|hoch|>|\+|\+?1"
_WINS = r"[\W_]*(value\W)?(wins?|is[\W_]?(better|best)|better|best|gewinnt|ist\sbesser|vence|gana)"


def about_winning(heading: str) -> bool:
    return bool(_WAY.search(heading))


def lower_wins(text: str, expected: bool = False) -> bool | None:
    """What a cell says of the way that wins, if anything. Vague words count only if `expected`."""
    text = unicodedata.normalize("NFKC", text).rstrip(".!")
    for answer, plain, vague in ((True, _LOWER, _LOW), (False, _HIGHER, _HIGH)):
        said = rf"(?<![^\W_])({plain}|{vague}){_WINS}|[{'↓▼' if answer else '↑▲'}]"
        alone = f"{plain}|{vague}" if expected else plain
        if re.fullmatch(alone, text, re.IGNORECASE) or re.search(said, text[:300], re.IGNORECASE):
            return answer
    return None
