"""The kinds of column that a `CardSheet` declares, as in `cost = column.number(1, 9)`.

A column is found by its attribute's name, in any case, or by its `title`.
"""

from evenhand.cards.column_kinds import Amounts, Keywords, Label, Number, Numbers, Text

__all__ = ["amounts", "keywords", "label", "number", "numbers", "text"]


def number(
    low: float | None = None,
    high: float | None = None,
    *,
    step: float = 1,
    blank: float | None = 0,
    title: str = "",
) -> Number:
    """A study may change it, from `low` to `high`, only if those are given.

    With a whole `step` its values are whole. Every card must have one if `blank` is None, or out
    of that range.
    """
    return Number(title, low, high, step, blank)


def label(*names: str, title: str = "") -> Label:
    """One word, such as a faction: its place among `names`, or -1 if the cell is blank.

    With no names, those in the sheet are taken in alphabetical order.
    """
    return Label(title, names)


def keywords(*names: str, title: str = "") -> Keywords:
    """Any of these words, as in `Guard, Ward`: a flag for each."""
    return Keywords(title, names)


def amounts(*names: str, title: str = "") -> Amounts:
    """So much of any of these, as in `2 attack, 1 draw`: a whole number for each."""
    return Amounts(title, names)


def numbers(most: int, *, title: str = "") -> Numbers:
    """A list of whole numbers, as in `1, 3, 6`, filled up to `most` with zeros."""
    return Numbers(title, most)


def text(*, title: str = "") -> Text:
    """Printed on the card, and not played."""
    return Text(title)
