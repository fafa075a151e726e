"""The one error that users see: where it is, what is wrong and how to fix it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path

MOST_LISTED = 40


class InputError(Exception):
    """Bad input. The command line prints it as one message and exits with 2."""

    def __init__(
        self, cause: str, fix: str = "", file: Path | str | None = None, place: str | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.file, self.place = cause, fix, file, place
        self.keys: tuple[str | int, ...] = ()
        """The path to the setting at fault, outermost first."""
        self._parts: list[InputError] = []

    @staticmethod
    def together(errors: Sequence["InputError"]) -> "InputError":
        """One error for all of a file's faults. Neighbours with the same fix give it once."""
        parts = list({str(p): p for error in errors for p in error._parts or [error]}.values())
        if len(parts) == 1:
            return parts[0]
        more = f", of which these are the first {MOST_LISTED}" if len(parts) > MOST_LISTED else ""
        lines = [f"has {len(parts)} faults{more}:"]
        for fix, alike in groupby(parts[:MOST_LISTED], lambda part: part.fix):
            lines += [f"- {p.place + ': ' if p.place else ''}{p.cause}." for p in alike]
            lines.append(f"  {fix}")
        error = InputError("\n".join(lines[:-1]).removesuffix("."), fix, parts[0].file)
        error.keys, error._parts = parts[0].keys, parts
        return error

    @staticmethod
    @contextmanager
    def noted(faults: list["InputError"]) -> Iterator[None]:
        """An error joins `faults`, and the checking goes on after the block."""
        try:
            yield
        except InputError as error:
            faults.append(error)

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        gap = "\n  " if self._parts else " "
        return f"{where + ': ' if where else ''}{self.cause}.{gap}{self.fix}".strip()


@contextmanager
def located(file: Path | str | None = None, place: str | None = None) -> Iterator[None]:
    """Give an InputError the file and place that the code which raised it did not know."""
    try:
        yield
    except InputError as error:
        if error.file is None:
            error.file, error.place = file, error.place or place
        raise


@contextmanager
def about(*keys: str | int) -> Iterator[None]:
    """Note which setting an InputError concerns, so that its line can be found."""
    try:
        yield
    except InputError as error:
        error.keys = (*keys, *error.keys)
        raise


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """An error for a name that does not exist, which suggests the nearest one that does."""
    names = sorted(known)
    if near := get_close_matches(str(name), names, n=1):
        fix = f"Did you mean '{near[0]}'?"
    elif names:
        fix = f"Choose from: {', '.join(names[:30])}{', ...' if len(names) > 30 else ''}."
    else:
        fix = "There are none here; remove it."
    return InputError(f"unknown {what} '{name}'", fix)
