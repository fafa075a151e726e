"""Which values of a design a search must leave alone."""

from collections.abc import Collection, Iterable

from evenhand.errors import InputError, about, unknown

ALL = "*"


class Locks:
    """Each entry is a row, a column, "*", or a cell as [ROW, COLUMN] or "ROW:COLUMN".

    `words` are what the game calls a row and a column, for messages.
    """

    def __init__(
        self,
        entries: Iterable[object],
        rows: Collection[str],
        columns: Collection[str],
        words: tuple[str, str] = ("row", "column"),
    ) -> None:
        self._rows, self._columns, self._words = rows, columns, words
        self.entries: list[str | list[str]] = []
        """Each as a name, or as [ROW, COLUMN]."""
        for number, entry in enumerate(entries):
            with about(number):
                self.entries.append(self._read(entry))

    def _read(self, entry: object) -> str | list[str]:
        if not isinstance(entry, list | dict):
            return self._read_text(str(entry))
        if not isinstance(entry, list) or len(entry) != 2:
            raise InputError("this is not a lock", "Write a row, a column, or [row, column].")
        cell = [str(name) for name in entry]
        for word, name, known in zip(self._words, cell, (self._rows, self._columns), strict=True):
            if name not in known:
                raise unknown(word, name, known)
        return cell

    def _read_text(self, text: str) -> str | list[str]:
        names = {*self._rows, *self._columns}
        if text in names or text == ALL:
            return text
        for at in (at for at, letter in enumerate(text) if letter == ":"):  # names may hold colons
            row, column = text[:at].strip(), text[at + 1 :].strip()
            if row in self._rows and column in self._columns:
                return [row, column]
        strange = (part.strip() for part in text.split(":") if part.strip() not in names)
        raise unknown(" or ".join(self._words), next(strange, text), names)

    def holds(self, row: str, column: str) -> bool:
        return any(entry in (ALL, row, column, [row, column]) for entry in self.entries)
