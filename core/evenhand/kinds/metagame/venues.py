"""One version of a game, with what its players may choose: the table for any of their choices."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.bringing import table_with
from evenhand.errors import InputError, about, unknown
from evenhand.kinds.common.tuning import choices as listed_values
from evenhand.kinds.metagame.settings import ChoiceKeys
from evenhand.loading.decks import MAX_DECKS, with_decks, with_pool
from evenhand.loading.plugins import variant
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.game import DeckGame, Game, pool_of
from evenhand.protocol.outcomes import Teams, side_by_seat
from evenhand.protocol.params import checked, declared, kind_of
from evenhand.protocol.pool import Deck, Pool
from evenhand.protocol.records import Array, class_of
from evenhand.report.words import listed, setting_value

KEPT_TABLES = 1024


class Venue:
    """A choice is a row of copies of the pool's items. Each side makes one."""

    def __init__(self, game: Game, pool: Pool) -> None:
        self.game, self.pool, self.space = game, pool, DeckSpace(pool)
        self.sides = Teams.of(game).sides
        if len(self.sides) < 2:
            cause = f"{game.name} has no rival sides, so no choice can beat another"
            raise InputError(cause, "Compare the choices with a playtest and a `sweep`.")

    def seated(self, decks: Sequence[Deck]) -> Game:
        """The game with a choice for each side, from which a replay can be made."""
        raise NotImplementedError

    def table(self, choices: Array) -> Game:
        """`choices` has a row for each side."""
        raise NotImplementedError


class DeckVenue(Venue):
    def __init__(self, game: Game) -> None:
        pooled = with_pool(game)
        super().__init__(pooled, pool_of(pooled))
        self._side_by_seat = side_by_seat(pooled)

    @cached_property
    def _table(self) -> Game:
        return table_for(self.game)

    def seated(self, decks: Sequence[Deck]) -> Game:
        return with_decks(self.game, [decks[side] for side in self._side_by_seat])

    def table(self, choices: Array) -> Game:
        decks = [Deck("", tuple(choice.tolist())) for choice in choices]
        return table_with(self._table, [decks[side] for side in self._side_by_seat])


def _values_of(game: Game, option: str) -> list[object]:
    cls = class_of(game)
    if option not in declared(cls):
        raise unknown(f"{game.name} rules option", option, declared(cls))
    if values := game.choices().get(option) or listed_values(cls, option):
        return list(values)
    setting = declared(cls)[option]
    if kind_of(cls, option) is int and setting.low is not None and setting.high is not None:
        return list(range(int(setting.low), int(setting.high) + 1)[: MAX_DECKS + 1])
    return []


def _picked_values(game: Game, pick: Sequence[str], given: Sequence[object] | None) -> list[object]:
    with about("pick"):
        if len(set(pick)) != len(pick) or len(pick) not in (
            game.players,
            len(Teams.of(game).sides),
        ):
            cause = (
                f"{game.name} seats {game.players}, and the study picks {listed(pick) or 'nothing'}"
            )
            raise InputError(cause, "Name a different rules option for each seat, in order.")
        first, *others = (_values_of(game, option) for option in pick)
        same = all(set(map(str, each)) == set(map(str, first)) for each in others)
        if given is None and not (same and 2 <= len(first) <= MAX_DECKS):
            cause = f"{listed(pick)} do not have one short list of values"
            raise InputError(cause, f"List 2 to {MAX_DECKS} that every seat may take as `choices`.")
    if given is None:
        return first
    with about("choices"):
        by_option = [[checked(class_of(game), option, v) for v in given] for option in pick]
        if not 2 <= len(set(map(setting_value, by_option[0]))) == len(given) <= MAX_DECKS:
            raise InputError(f"{len(given)} are listed", f"List 2 to {MAX_DECKS}, all different.")
    return by_option[0]


class PickVenue(Venue):
    """For a game in which each seat's faction is a rules option."""

    def __init__(self, game: Game, pick: Sequence[str], given: Sequence[object] | None) -> None:
        self._values = _picked_values(game, pick, given)
        super().__init__(game, Pool([setting_value(value) for value in self._values]))
        sides = side_by_seat(game) if len(pick) == game.players else range(len(pick))
        self._side_by_option = dict(zip(pick, sides, strict=True))
        self._tables: dict[tuple[int, ...], Game] = {}

    def _with(self, numbers: Sequence[int]) -> Game:
        rules = {name: self._values[numbers[side]] for name, side in self._side_by_option.items()}
        return variant(self.game, self.game.design, rules)

    def seated(self, decks: Sequence[Deck]) -> Game:
        return self._with([deck.copies.index(1) for deck in decks])

    def table(self, choices: Array) -> Game:
        if (key := tuple(int(np.argmax(choice)) for choice in choices)) not in self._tables:
            if len(self._tables) >= KEPT_TABLES:
                self._tables.clear()
            self._tables[key] = table_for(self._with(key))
        return self._tables[key]


def venue_for(game: Game, keys: ChoiceKeys) -> Venue:
    if keys.pick is not None:
        return PickVenue(game, keys.pick, keys.choices)
    if not isinstance(game, DeckGame):
        options = [name for name in declared(class_of(game)) if listed_values(class_of(game), name)]
        example = f", as in `pick: [{', '.join(options[: game.players])}]`"
        fix = "Name the rules option that each seat chooses"
        fix += example if len(options) >= game.players else " under `pick`"
        raise InputError(
            f"{game.name} does not say what a seat may bring", f"{fix}; or subclass DeckGame."
        )
    return DeckVenue(game)
