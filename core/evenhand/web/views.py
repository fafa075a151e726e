"""What one seat is shown: the game's picture, or else its text."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from evenhand.engine.observing import as_data
from evenhand.engine.stepping import Play
from evenhand.engine.traces import Trace, winners_in
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import NOBODY, Teams, declared_scoring
from evenhand.protocol.params import first_paragraph
from evenhand.protocol.rules import hides
from evenhand.report.words import listed

_SMALL_WORDS = {"and", "of", "the"}


def title(name: str) -> str:
    """A plugin's name as a title: "King of the Hill 2", from king_of_the_hill2."""
    words = re.findall(r"\d+|[^\d_]+", name)
    return " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in words)


def about(cls: type) -> str:
    """A game's first paragraph, without its name if it starts with that."""
    text = first_paragraph(cls)
    name, colon, rest = text.partition(": ")
    return rest[:1].upper() + rest[1:] if colon and len(name) < 30 else text


def observation(play: Play, seat: int) -> Any:
    """Never the whole state of a game that hides some, even if it forgot `observe`."""
    seen = play.game.observe(play.state, seat)
    return as_data(play.state if seen is None and not hides(play.game) else seen)


def text(play: Play, seat: int) -> str:
    """For a game that draws nothing."""
    everything = seat == NOBODY or not hides(play.game)
    if everything and (shown := play.game.show(play.state)):
        return shown
    data = as_data(play.state) if everything else observation(play, seat)
    if not isinstance(data, dict):
        return _words(data)
    return "\n".join(f"{key.replace('_', ' ')}: {_words(value)}" for key, value in data.items())


def _words(value: Any) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(_words, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def heard(play: Play, action: int, seat: int) -> str:
    """An action that is about to be applied, in the words that a seat may know."""
    game: Game = play.game
    if seat in (NOBODY, play.seat):
        return game.say(play.state, action)
    return game.announce(play.state, action, seat) or "moves"


def round_of(when: Mapping[str, object]) -> str:
    """The broadest part of a game's `when`, as a heading."""
    for key, value in when.items():
        return "Set-up" if value == 0 else f"{key.capitalize()} {value}"
    return ""


def who_won(trace: Trace, game: Game | None, named: bool = False) -> str:
    """How a finished game ended, as in "Players 1 and 3 win". Without its game, it has no teams."""
    winners, seats = winners_in(trace), len(trace["scores"])
    sides = Teams.of(game).sides if game else [(seat,) for seat in range(seats)]
    if len(sides) == 1:
        if declared_scoring(game):
            return f"Scored {max(trace['scores']):g}"
        return "Won" if winners else "Lost"
    if not winners:
        return "A draw"
    if len(winners) == 1:
        name = f" ({trace['bots'][winners[0]]})" if named else ""
        return f"Player {winners[0] + 1}{name} wins"
    who = listed([str(seat + 1) for seat in winners])
    together = set(winners) in map(set, sides)
    return f"Players {who} win" if together else f"Players {who} share the win"


def _named(trace: Trace, seats: Iterable[int]) -> str:
    return listed([f"Player {seat + 1} ({trace['bots'][seat]})" for seat in seats])


def result(trace: Trace, game: Game | None) -> str:
    text = who_won(trace, game, named=True) if trace["finished"] else "Stopped at the turn cap"
    if not (gone := trace.get("forfeits")):
        return text
    text = f"{_named(trace, gone)} forfeited, by leaving the game to a bot"
    credited = _named(trace, trace.get("credited", ()))
    return f"{text}. The win goes to {credited}" if credited else text
