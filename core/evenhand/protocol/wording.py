"""What a game's parts and an objective's figure are called in reports."""

from dataclasses import dataclass
from typing import Any

from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective


@dataclass(frozen=True)
class Noun:
    """`part_noun = Noun("card", "cards")` on a game says what its parts are."""

    one: str
    many: str

    @staticmethod
    def of(game: Game) -> "Noun":
        noun = getattr(game, "part_noun", None)
        return noun if isinstance(noun, Noun) else Noun("part", "parts")


@dataclass(frozen=True)
class Wording:
    """A figure as a designer would say it."""

    title: str
    """For tables and charts: "The winner's lead, in cards"."""
    clause: str
    """With {} for the figure: "the winner leads by {} cards"."""
    scale: float = 1.0
    """From the objective's value to the figure that is shown."""
    unit: str = ""
    """It follows the figure at once: "%"."""
    better: str = ""
    """What a gain means: "Games get closer"."""


class WordedObjective(Objective):
    """An objective that puts its figure in a designer's words."""

    def wording(self, game: Any) -> Wording:
        raise NotImplementedError


def plain_wording(label: str) -> Wording:
    name = label.replace("_", " ")
    return Wording(name[:1].upper() + name[1:], f"{name} is {{}}")


def wording_of(objective: Objective, label: str, game: Game) -> Wording:
    own = isinstance(objective, WordedObjective) and objective.wording(game)
    return own or plain_wording(label)
