"""The one error that users see: where it is, what is wrong and how to fix it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """Bad input. The command line prints it as one message and exits with 2."""

    def __init__(
        self, cause: str, fix: str = "", file: Path | str | None = None, place: str | None = None
    ) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.file, self.place = cause, fix, file, place
        self.keys: tuple[str | int, ...] = ()
        """The path to the setting at fault, outermost first."""

    def __str__(self) -> str:
        where = ", ".join(str(part) for part in (self.file, self.place) if part)
        return f"{where + ': ' if where else ''}{self.cause}. {self.fix}".strip()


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
