"""How each kind of column reads a cell, shows it, and lays its values out for compiled code."""

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import numpy as np

from evenhand.errors import InputError, unknown
from evenhand.protocol.records import Array
from evenhand.sheets.lists import amount_in, is_blank, items_in, whole, words_apart

Value = TypeVar("Value")
NO_LABEL = -1
LARGEST = 10**15


class Kind(Generic[Value]):
    dtype = "int64"
    """Empty for a column that is not played."""
    shape: tuple[int, ...] = ()
    """Of one card's entry."""

    def __init__(self, title: str) -> None:
        self.title = title

    def __set_name__(self, owner: type, name: str) -> None:
        self.title = self.title or name.replace("_", " ").capitalize()

    def parsed(self, text: str) -> Value:
        raise NotImplementedError

    def written(self, value: Value) -> str:
        """As a cell would have it."""
        return str(value)

    def encoded(self, values: Sequence[Value]) -> Array:
        return np.array(values)


class Number(Kind[float]):
    def __init__(
        self, title: str, low: float | None, high: float | None, step: float, blank: float | None
    ) -> None:
        super().__init__(title)
        if (low is None) != (high is None) or (low or 0) > (high or 0) or step < 0:
            raise ValueError("give a low end and a higher one, or neither, and no negative step")
        self.ends = None if low is None or high is None else (low, high)
        # Or a cost that was forgotten would make a card free.
        fits = blank is None or not self.ends or self.ends[0] <= blank <= self.ends[1]
        self.step, self.blank = step, blank if fits else None
        self.dtype = "int64" if step and not step % 1 else "float64"

    def checked(self, value: float | None) -> float:
        """None stands for a blank cell."""
        if (value := self.blank if value is None else value) is None:
            raise InputError("the cell is empty", "Give each card a number here.")
        if abs(value) > LARGEST:
            raise InputError(f"{value:g} is too large", f"The limit is {LARGEST:g}.")
        if self.dtype == "int64" and value % 1:
            fix = "Round it, or give the game's column a finer step, as in step=0.5."
            raise InputError(f"{value:g} is not a whole number", fix)
        return int(value) if self.dtype == "int64" else float(value)

    def parsed(self, text: str) -> float:
        return self.checked(None if is_blank(text) else float(text))

    def written(self, value: float) -> str:
        return f"{value:.12g}"


class Text(Kind[str]):
    dtype = ""

    def parsed(self, text: str) -> str:
        return str(text)


class _Named(Kind[Value]):
    def __init__(self, title: str, names: Sequence[str]) -> None:
        super().__init__(title)
        self.names = list(names)

    def _known(self, word: str) -> str:
        """In any case, and as one or as several: `1 coin` is of `coins`."""
        for ending in ("", "s"):
            for name in self.names:
                if name.casefold().removesuffix(ending) == word.casefold().removesuffix(ending):
                    return name
        raise unknown("word", word[:60], self.names)


class Label(_Named[str]):
    def parsed(self, text: str) -> str:
        if is_blank(text):
            return ""
        word = " ".join(text.split())
        return self._known(word) if self.names else word

    def encoded(self, values: Sequence[str]) -> Array:
        words = [value.casefold() for value in values]
        names = [name.casefold() for name in self.names] or sorted(set(words) - {""})
        return np.array([names.index(word) if word else NO_LABEL for word in words])


class Keywords(_Named[list[str]]):
    dtype = "bool"

    def __init__(self, title: str, names: Sequence[str]) -> None:
        if not names:
            raise ValueError("name the words that a cell may have")
        super().__init__(title, names)
        self.shape = (len(names),)

    def parsed(self, text: str) -> list[str]:
        words = [word for item in items_in(text) for word in words_apart(item, self.names)]
        found = set(map(self._known, words))
        return [name for name in self.names if name in found]

    def written(self, value: list[str]) -> str:
        return ", ".join(value)

    def encoded(self, values: Sequence[list[str]]) -> Array:
        return np.array([[name in value for name in self.names] for value in values])


class Amounts(_Named[Mapping[str, int]]):
    def __init__(self, title: str, names: Sequence[str]) -> None:
        if not names:
            raise ValueError("name the things that a cell may have amounts of")
        super().__init__(title, names)
        self.shape = (len(names),)

    def parsed(self, text: str) -> Mapping[str, int]:
        found = dict.fromkeys(self.names, 0)
        for item in items_in(text):
            word, amount = amount_in(item) or (item, 1)
            if any(map(str.isdigit, word)) and word not in self.names:
                fix = f"Write a whole number and a word, as in '2 {self.names[0]}', with commas."
                raise InputError(f"'{item[:60]}' is not an amount", fix)
            found[self._known(word)] += amount
        return {name: amount for name, amount in found.items() if amount}

    def written(self, value: Mapping[str, int]) -> str:
        return ", ".join(f"{amount} {name}" for name, amount in value.items())

    def encoded(self, values: Sequence[Mapping[str, int]]) -> Array:
        return np.array([[value.get(name, 0) for name in self.names] for value in values])


class Numbers(Kind[list[int]]):
    def __init__(self, title: str, most: int) -> None:
        super().__init__(title)
        self.shape = (most,)

    def parsed(self, text: str) -> list[int]:
        items = [word for item in items_in(text) for word in item.split()]
        found = [number for number in map(whole, items) if number is not None]
        if len(found) < len(items):
            fix = "Write whole numbers with a comma and a space between them, as in '1, 3, 6'."
            raise InputError(f"'{text[:60]}' is not a list of whole numbers", fix)
        if len(found) > self.shape[0]:
            cause = f"has {len(found)} numbers; the limit is {self.shape[0]}"
            raise InputError(cause, "Remove some.")
        return found

    def written(self, value: list[int]) -> str:
        return ", ".join(map(str, value))

    def encoded(self, values: Sequence[list[int]]) -> Array:
        return np.array([[*value, *[0] * (self.shape[0] - len(value))] for value in values])
