"""Changes of rules that a study tries beside its edits."""

from collections.abc import Mapping, Sequence

from pydantic import JsonValue

from evenhand.kinds.balance.costs import Costing
from evenhand.kinds.balance.pickers import means_of, meets_as_much, rest_cost
from evenhand.kinds.balance.targets import Target
from evenhand.kinds.common.tuning import choices, tunable
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.params import declared, kind_of, settings
from evenhand.protocol.records import class_of

MAX_SUGGESTIONS = 3
WORTH_SAYING = 0.1  # the share of the way to the goals that a suggestion must surely go


def alternatives(game: Game, tuned: Sequence[str]) -> list[tuple[str, dict[str, JsonValue]]]:
    """Changes of rules to try, in words and as options: the game's own, and each option's next."""
    found, cls = list(game.alternatives().items()), class_of(game)
    for name in tunable(cls):
        now, setting = settings(game)[name], declared(cls)[name]
        near = choices(cls, name) or ((now - 1, now + 1) if kind_of(cls, name) is int else ())
        for value in () if name in (*tuned, "players") else near:
            if value != now and (choices(cls, name) or setting.low <= value <= setting.high):
                about = f" ({setting.help})" if setting.help else ""
                found.append((f"Set {name}{about} to {value}, from {now}", {name: value}))
    return found


def worth_suggesting(
    goals: Mapping[str, Target], own: Estimates, tried: Sequence[Estimates]
) -> list[int]:
    """The few that clearly help, even if their games were lucky, and lose no target."""
    costing = Costing(goals.values(), means_of(goals, [own]))
    now = rest_cost(costing, goals, own, lucky=True)
    gains = {
        number: now - rest_cost(costing, goals, figures, lucky=False)
        for number, figures in enumerate(tried)
        if meets_as_much(goals, figures, own)
    }
    best = sorted(gains, key=lambda number: -gains[number])[:MAX_SUGGESTIONS]
    return [number for number in best if gains[number] > WORTH_SAYING]
