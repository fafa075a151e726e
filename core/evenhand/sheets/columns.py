"""What a column holds: quantities, numbers that are only labels, names or other text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.sheets import units, vocabulary
from evenhand.sheets.cells import average, quantities
from evenhand.sheets.numbers import quantity
from evenhand.sheets.sheet import Unworked

_CODE = re.compile(r"[A-Za-z]{0,4}[-_ ]?\d+[A-Za-z]?")
_FILE = re.compile(r"https?://\S+|\S+\.(png|jpe?g|gif|svg|webp)", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    name: str
    index: int
    texts: list[str]
    numeric: bool
    """Whether it holds quantities: mostly numbers, and not a label."""
    label: bool
    """Whether it holds numbers that only identify rows, such as ids."""
    lower_wins: bool = False
    """Whether the file says that the lower value is the better."""
    copies: bool = False
    """Whether its numbers seem to say how many there are of each item."""


def holds_numbers(texts: Sequence[str]) -> bool:
    """Half of the cells are enough, so that the others get an error rather than go unseen."""
    known = [text for text in texts if not vocabulary.MISSING.fullmatch(text)]
    if 2 * sum(isinstance(text, Unworked) for text in known) > len(known):
        return True
    cells = list(quantities(known).values())
    endings = Counter(units.key(cell.unit) for cell in cells)
    bare = endings.pop("", 0)
    if 2 * len(cells) < max(len(known), 1):
        return False
    if 2 * bare >= len(known):
        return True
    if all(re.fullmatch(r"[A-Ja-f]?", cell.after) for cell in cells) and len(endings) > 1:
        return False  # codes such as 1A
    # Names such as "1984 Ford" look like quantities too, but have many endings.
    return bool(units.factors(cells)) or len(endings) <= min(4, max(2, len(cells) // 2))


def partly_numbers(name: str, texts: Sequence[str]) -> bool:
    """Whether a column of text may have been meant as quantities."""
    if vocabulary.NAME.fullmatch(name) or vocabulary.LABEL.fullmatch(name):
        return False
    texts = [text for text in texts if not vocabulary.MISSING.fullmatch(text)]
    digits = sum(bool(re.match(r"\W{0,2}\d", text) or average(text)) for text in texts)
    return 2 * digits > len(texts) or 4 * sum(map(bool, map(quantity, texts))) > len(texts)


def are_small(texts: Sequence[str]) -> bool:
    """Whether each filled cell is a small number, as copies and card numbers are."""
    known = (text for text in texts if not vocabulary.MISSING.fullmatch(text))
    return all(re.fullmatch(r"\d{1,3}([.,]\d\d?| ?[x\u00d7])?", text) for text in known)


def counts_rows(texts: Sequence[str]) -> bool:
    return texts[0] in ("0", "1") and any(
        list(texts) == [str(n + first) for n in range(len(texts))] for first in (0, 1)
    )


def is_padded(texts: Sequence[str]) -> bool:
    """Whether they are serial numbers, such as 001."""
    same = len({len(text) for text in texts}) == 1 and len(set(texts)) == len(texts) > 3
    return (
        same and all(map(str.isdecimal, texts)) and sum(t[0] == "0" for t in texts) > len(texts) / 2
    )


def naming_column(columns: Sequence[Column]) -> Column | None:
    """The column of text that best names the rows."""

    def merit(column: Column) -> tuple[bool, ...]:
        texts = column.texts
        usually = len(texts) / 2
        return (
            bool(vocabulary.NAME.fullmatch(column.name)) and len(set(texts)) > usually,
            sum(bool(_FILE.fullmatch(text)) for text in texts) < usually,
            len(set(texts)) > usually,
            not vocabulary.LABEL.fullmatch(column.name),
            sum(len(text) > 60 for text in texts) < usually,
            sum(bool(_CODE.fullmatch(text)) for text in texts) < usually,
            column.name.casefold() == "card",
        )

    words = [c for c in columns if not (c.numeric or c.label) and any(c.texts)]
    return max(words, key=merit, default=None)
