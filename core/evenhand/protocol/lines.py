"""Breaking text into lines for a picture, which has no font to measure with."""

import unicodedata

MOST_LINES = 40
SMALLEST = 0.75  # of the size asked for, to keep a long word whole
BOLDER = 1.12


def _letter(letter: str) -> float:
    """In font sizes, for a wide sans-serif such as Linux's."""
    if letter in "mwMW@%" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    return 0.34 if letter in " fijlrt.,:;!'|()/I-" else 0.7 if letter.isupper() else 0.62


def _width(text: str) -> float:
    return sum(map(_letter, text))


def _pieces(word: str, room: float) -> list[str]:
    pieces = [""]
    for letter in word:
        if pieces[-1] and _width(pieces[-1] + letter) > room:
            pieces.append("")
        pieces[-1] += letter
    return pieces


def wrapped(text: str, width: float, size: float, bold: bool) -> tuple[list[str], float]:
    """The lines, and the size to write them in."""
    words, width = text[:2000].split(), width / (BOLDER if bold else 1)
    longest = max(map(_width, words), default=1)
    size = max(SMALLEST * size, min(size, width / longest - 0.01))
    room, lines = width / size, list[str]()
    for word in words:
        if lines and _width(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
        else:
            lines += [word] if _width(word) <= room else _pieces(word, room)
    return lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], "…"], size
