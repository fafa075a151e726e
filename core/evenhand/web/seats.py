"""A place at a server's table, and what it is shown."""

from dataclasses import dataclass, field
from typing import Literal

from evenhand.engine.observing import as_data
from evenhand.engine.stepping import Play
from evenhand.protocol.pictures import Button, Pick, StandingOrder
from evenhand.protocol.rules import hides
from evenhand.web import views
from evenhand.web.clients import Client


def _action(choice: Button | StandingOrder) -> str | None:
    """As text, since JavaScript's numbers cannot hold every action."""
    return None if choice.action is None else str(int(choice.action))


@dataclass
class Seat:
    name: str
    kind: Literal["person", "bot", "house"]
    """A remote "bot", or a "house" bot, whose name is its SPEC."""
    number: int
    client: Client | None = None
    """None for a house bot, and after its client has given the game up."""
    away: bool = False
    """Whether a bot is standing in."""
    stand_in_moves: int = 0
    heard: list[dict[str, object]] = field(default_factory=list)
    picks: set[Pick] = field(default_factory=set)
    """Those that it has been offered in this step."""

    def view(self, play: Play, picked: Pick = ()) -> dict[str, object]:
        """Built from what this seat may see, and from nothing else."""
        game, moving = play.game, play.seat == self.number and not self.away
        view = {
            "step": len(play.actions),
            "turn": None if play.over else play.seat,
            "when": {} if play.over else as_data(game.when(play.state)),
            "scores": None if hides(game) and not play.over else play.scores,  # they may tell
            "moves": [
                {"action": str(move), "say": game.say(play.state, move)}
                for move in (play.moves if moving else ())
            ],
        }
        if self.kind == "bot":
            return view | {"observation": views.observation(play, self.number)}
        if (picture := game.draw(play.state, self.number, picked)) is None:
            return view | {"text": views.text(play, self.number)}
        if moving:
            self.picks |= picture.clicks()[1]
        buttons = [
            {"label": b.label, "pick": b.pick and [*map(int, b.pick)], "action": _action(b)}
            for b in (picture.buttons if moving else ())
        ]
        if orders := picture._orders:
            view["orders"] = [
                {"label": o.label, "ticked": o.ticked, "action": _action(o) if moving else None}
                for o in orders
            ]
        return view | {"picture": picture.svg(), "buttons": buttons, "picked": list(picked)}
