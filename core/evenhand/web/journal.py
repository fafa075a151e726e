"""Games in progress on disk: a file each, with a line of JSON for all that has happened."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

PLAYING = "playing"
log = logging.getLogger("evenhand")


class Place(BaseModel):
    name: str
    kind: Literal["person", "bot", "house"]
    deck: str | None


class Opening(BaseModel):
    """The first line: all that is needed to deal the game again."""

    format: Literal["game in progress"] = "game in progress"
    format_version: Literal[1] = 1
    id: str
    game: str
    design: str
    options: dict[str, bool | int | str | None]
    key: str
    """A digest of its rules options and design."""
    bot: str
    seed: int
    seats: list[Place]


class Move(BaseModel):
    action: int
    by_bot: bool
    """Whether a bot thought it out, and so may remember doing so."""
    stand_in: bool
    faults: int
    """The bots' so far."""
    position: str
    """A digest of what came of it."""


class Leaving(BaseModel):
    left: int


_ENTRY: TypeAdapter[Move | Leaving] = TypeAdapter(Move | Leaving)


class Journal:
    """A line is with the system before anyone hears of it, so killing the server loses none."""

    def __init__(self, path: Path) -> None:
        self.path, self._failed = path, False

    @classmethod
    def of(cls, folder: Path, game_id: str) -> "Journal":
        return cls(folder / PLAYING / f"{game_id}.jsonl")

    def add(self, line: Opening | Move | Leaving) -> None:
        if self._failed:  # what is there is still a true beginning
            return
        try:
            with self.path.open("ab") as file:
                file.write(line.model_dump_json().encode() + b"\n")
        except OSError as error:
            self._failed = True
            log.warning("%s cannot be written (%s).", self.path, error.strerror)

    def entries(self) -> list[Move | Leaving]:
        """A last line that a crash cut off is dropped from the file."""
        whole, newline, _ = self.path.read_bytes().rpartition(b"\n")
        with self.path.open("r+b") as file:
            file.truncate(len(whole + newline))
        return [_ENTRY.validate_json(line) for line in whole.splitlines()[1:]]

    def remove(self) -> None:
        with suppress(OSError):  # the next start finds that its game has ended
            self.path.unlink()


def unfinished(folder: Path) -> Iterator[tuple[Opening, Journal]]:
    """The latest first."""
    for path in sorted((folder / PLAYING).glob("*.jsonl"), key=lambda p: -p.stat().st_mtime):
        try:
            with path.open("rb") as file:
                yield Opening.model_validate_json(file.readline()), Journal(path)
        except (OSError, ValidationError):
            log.warning("%s is damaged, or from a later release. Its game cannot go on.", path)
