"""The designer's own phrases, from a workbook's sheet or from a table of their own."""

from collections.abc import Sequence
from pathlib import Path

from evenhand import InputError, Table

SHEET, TITLES = "Phrases", ("Phrase", "Meaning")
MOST_PHRASES = 500
NOTHING = "nothing"


def _checked(rows: Sequence[tuple[str, str]], path: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    if len(rows) > MOST_PHRASES:
        raise InputError(f"has over {MOST_PHRASES} phrases", "Remove some.", path)
    for phrase, meaning in ((a.strip(), b.strip()) for a, b in rows):
        if bool(phrase) != bool(meaning) or phrase in found:
            cause = (
                f"'{phrase or meaning}' {'is listed twice' if phrase in found else 'stands alone'}"
            )
            fix = f"Give each phrase one meaning; `{NOTHING}` if it has no effect."
            raise InputError(cause, fix, path, "its phrases")
        if phrase and phrase.casefold() != TITLES[0].casefold():
            found[phrase] = "" if meaning.casefold() == NOTHING else meaning
    return found


def phrases_in(rows: Sequence[Sequence[str]], path: Path) -> dict[str, str]:
    return _checked([(row[0], row[1] if row[1:] else "") for row in rows if row], path)


def read_phrases(path: Path) -> dict[str, str]:
    phrase, meaning = Table.read_words(path).named(dict.fromkeys(TITLES, ()))
    return _checked(
        [(str(a), str(b)) for a, b in zip(phrase.texts, meaning.texts, strict=True)], path
    )
