"""What came of an action, as each seat is told it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Generic

from evenhand.engine.observing import as_data
from evenhand.protocol.copying import copied
from evenhand.protocol.game import Game, NarratedGame
from evenhand.protocol.outcomes import NOBODY
from evenhand.protocol.pictures import Picture
from evenhand.protocol.rules import State, hides, overrides
from evenhand.protocol.streams import Tape, taped

MOST_FRAMES = 24
MOST_CHANGES, MOST_ITEMS, LONGEST_WORD = 8, 10, 60


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_WORD and "\n" not in value


def _is_pile(value: object) -> bool:
    return isinstance(value, list) and all(map(_is_word, value))


def _short(value: object) -> str:
    """A number, a word or a few numbers. Anything longer is better seen in the position."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:g}"
    if isinstance(value, list) and len(value) <= MOST_ITEMS:
        numbers = all(isinstance(item, int | float) for item in value)
        return ", ".join(map(_short, value)) if numbers else ""
    return str(value) if _is_word(value) else ""


def _cards(names: Counter[str]) -> str:
    if len(names) > MOST_ITEMS:
        return f"{names.total()} items"
    return ", ".join(f"{n} × {name}" if n > 1 else name for name, n in names.items())  # noqa: RUF001


def _changes(title: str, old: object, new: object, players: int) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list):
        if _is_pile(old) and _is_pile(new):
            then, now = Counter[str](old), Counter[str](new)
            moved = (("gains", now - then), ("loses", then - now))
            if said := [f"{verb} {_cards(names)}" for verb, names in moved if names]:
                yield f"{title} {' and '.join(said)}"
            return
        if len(old) == len(new) == players and any(map(_is_pile, new)):  # a pile for each seat
            for seat, pair in enumerate(zip(old, new, strict=True), 1):
                yield from _changes(f"Player {seat}'s {title.lower()}", *pair, players)
            return
    if (was := _short(old)) and (is_now := _short(new)):
        yield f"{title}: {is_now} (was {was})"


class Event(Generic[State]):
    """Made before an action is applied, for the seats that are to be told of it."""

    def __init__(self, game: Game[State], state: State, action: int, seats: Iterable[int]) -> None:
        self._game, self._action, self._mover = game, action, int(game.turn(state))
        own = game if isinstance(game, NarratedGame) else None
        self._teller = own if own and overrides(type(own), "outcome") else None
        self._painter = own if own and overrides(type(own), "frames") else None
        if self._teller or self._painter:
            self._before: State = copied(state, {})
        if not self._teller:  # it is then told by what changed in each seat's sight
            # Whose turn it is, and which round, is shown anyway.
            self._plain = {"mover", "turn", "turns", "round", "phase", *game.when(state)}
            self._seen = {seat: self._sight(state, seat) for seat in seats}

    def _sight(self, state: State, seat: int) -> dict[str, object]:
        game = self._game
        if not hides(game):
            scores = {n: float(game.score(state, n)) for n in range(game.players)}
            return {f"Player {n + 1}'s score": score for n, score in scores.items()}
        seen = game.observe(state, self._mover if seat == NOBODY else seat)
        if not isinstance(seen := as_data(seen), dict):
            return {}
        told = (key for key in seen if key not in self._plain)
        return {key.replace("_", " ").capitalize(): seen[key] for key in told}

    def outcome(self, after: State, seat: int) -> str:
        if self._teller:
            return str(self._teller.outcome(self._before, self._action, after, seat) or "")
        then, now, players = self._seen[seat], self._sight(after, seat), self._game.players
        found = (c for k in now if k in then for c in _changes(k, then[k], now[k], players))
        return " ".join(f"{change}." for change in islice(found, MOST_CHANGES))

    def frames(self, drawn: Mapping[str, Sequence[int]], seat: int) -> list[Picture]:
        """`drawn` is what each stream of chance gave when the action was applied."""
        if not self._painter:
            return []
        chance = taped({name: Tape(0, drawn.get(name, ())) for name in self._game.streams})
        frames = self._painter.frames(copied(self._before, {}), self._action, chance, seat)
        return list(islice(frames, MOST_FRAMES))
