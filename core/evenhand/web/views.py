"""What one seat is shown: the game's picture, or else its text."""

import json
import re
from typing import Any

from evenhand.engine.stepping import Play, as_data
from evenhand.protocol.game import NOBODY, Game, hides
from evenhand.protocol.params import summary

_SMALL_WORDS = {"and", "of", "the"}


def title(name: str) -> str:
    """A plugin's name as a title: "King of the Hill 2", from king_of_the_hill2."""
    words = re.findall(r"\d+|[^\d_]+", name)
    return " ".join(word if word in _SMALL_WORDS else word.capitalize() for word in words)


def about(cls: type) -> str:
    """A game's first paragraph, without its name if it starts with that."""
    text = summary(cls)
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


def result(names: list[str], winner: int | None, finished: bool) -> str:
    if not finished:
        return "Stopped at the turn cap"
    if len(names) == 1:
        return "Lost" if winner is None else "Won"
    return "A draw" if winner is None else f"Player {winner + 1} ({names[winner]}) wins"
