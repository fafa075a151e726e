"""Changes of rules that a study tries: alone, on top of one another, and under its edits."""

from collections.abc import Collection, Iterator

from pydantic import JsonValue

from evenhand.errors import InputError
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Footing
from evenhand.kinds.balance.gains import ROOM, Goals, clearly_better, gain, unmet
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.pickers import meets_as_much
from evenhand.kinds.balance.variants import same_shape
from evenhand.kinds.common.tuning import choices, set_option, tunable
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.params import declared, kind_of, settings
from evenhand.protocol.records import class_of

BEAM = 2  # how many of the best changes get another on top
WORTH_SAYING = 0.1  # the share of the way to the goals that a change must go
Rules = dict[str, JsonValue]


def _steps(game: Game, taken: Collection[str]) -> Iterator[tuple[str, Rules]]:
    """Each other option at its next values."""
    cls = class_of(game)
    for name in (name for name in tunable(cls) if name not in taken):
        now, setting = settings(game)[name], declared(cls)[name]
        near = choices(cls, name) or ((now - 1, now + 1) if kind_of(cls, name) is int else ())
        for value in near:
            if value != now and (choices(cls, name) or setting.low <= value <= setting.high):
                yield set_option(cls, name, value, now), {name: value}


def settled_options(brief: Brief) -> set[str]:
    return {"players", *brief.variants.tuned, *brief.study.rules}


def kinds_of_change(brief: Brief) -> list[bool]:
    """An entry for each search of rules: whether it takes in options, beside the game's own."""
    proposes, has_options = (
        brief.game.alternatives(),
        any(_steps(brief.game, settled_options(brief))),
    )
    return [with_options for with_options, any_ in ((False, proposes), (True, has_options)) if any_]


def _names(value: object) -> set[str]:
    return set(map(str, value)) if isinstance(value, list) else set()


class RuleSearch:
    def __init__(self, brief: Brief, measurer: Measurer, goals: Goals, games: dict[str, int]):
        self._brief, self._measurer, self._goals, self._games = brief, measurer, goals, games
        self._known: dict[str, Estimates] = {}

    def _respects_user(self, game: Game, rules: Rules) -> bool:
        """A list of columns, such as those that lower wins, keeps any that the user has settled."""
        brief, own = self._brief, game.design.describe() if game.design else {}
        for name, value in rules.items():
            moved = _names(value) ^ _names(settings(game).get(name) or own.get(name))
            if name in brief.study.rules and moved & _names(settings(brief.game)[name]):
                return False
            if brief.limits and any(column in brief.limits.locks.entries for column in moved):
                return False
        return True

    def _next(self, footing: Footing, with_options: bool) -> Iterator[Footing]:
        """With one change more: one that the game proposes, or one option that nobody has set."""
        brief, game = self._brief, self._brief.on(footing).game
        changes = [(words, rules, 0) for words, rules in game.alternatives().items()]
        if with_options and not footing.options:
            changes += [
                (*step, 1) for step in _steps(game, {*settled_options(brief), *footing.rules})
            ]
        for words, rules, options in changes:
            further = Footing(
                {**footing.rules, **rules},
                [*footing.words, words],
                footing.items,
                footing.options + options,
            )
            try:
                if self._respects_user(game, rules) and same_shape(brief.on(further).game, game):
                    yield further
            except InputError:  # the design does not suit those rules
                continue

    def _measured(self, footings: list[Footing]) -> list[Estimates]:
        """The same rules may be reached in several ways."""
        keys, seed = [repr(sorted(f.rules.items())) for f in footings], self._brief.seed("rules")
        new = {key: f for key, f in zip(keys, footings, strict=True) if key not in self._known}
        cases = [self._brief.unedited(key, seed, self._games, f) for key, f in new.items()]
        self._known |= zip(new, self._measurer.figures(cases), strict=True)
        return [self._known[key] for key in keys]

    def helpful(self, footing: Footing, with_options: bool) -> list[tuple[Footing, Estimates]]:
        """The further changes that clearly help and lose no target, from the best down."""
        goals, tried = self._goals, list(self._next(footing, with_options))
        now, *figures = self._measured([footing, *tried])
        found = [
            (further, new)
            for further, new in zip(tried, figures, strict=True)
            if meets_as_much(goals, new, now)
            and clearly_better(goals, new, now, room=ROOM)
            and gain(goals, new, now) > WORTH_SAYING
        ]
        return sorted(found, key=lambda each: -gain(goals, each[1], now))

    def best(self, base: Footing, most: int, with_options: bool) -> tuple[Footing, Estimates]:
        """Up to `most` changes together, and their figures."""
        goals, (own,) = self._goals, self._measured([base])
        leaders = [(base, own)]
        for _ in range(most):
            if not unmet(goals, leaders[0][1], ROOM):
                break
            found = [each for f, _ in leaders[:BEAM] for each in self.helpful(f, with_options)]
            found.sort(key=lambda each: -gain(goals, each[1], own))
            if not found or gain(goals, found[0][1], leaders[0][1]) <= WORTH_SAYING:
                break
            leaders = found
        return leaders[0]
