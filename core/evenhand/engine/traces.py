"""Traces: recorded games that can still be read after the rules have changed."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import interpreted
from evenhand.engine.bringing import as_seated
from evenhand.engine.narration import Event
from evenhand.engine.observing import as_data
from evenhand.engine.python_driver import play_games
from evenhand.engine.stepping import Play, ending_of
from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.progress import Report
from evenhand.protocol.game import DeckGame, Game
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import NOBODY
from evenhand.protocol.params import settings
from evenhand.protocol.pool import listed_cards
from evenhand.protocol.rows import WINNER, row_width
from evenhand.protocol.streams import OffScript

TRACE = ("trace", 1)
MAX_TRACES = 100_000
Trace = dict[str, Any]
_WORDS = {
    "seat": "the seat to move",
    "chance": "the use of chance",
    "scores": "the score",
    "shown": "the position",
    "facts": "the position",
    "winner": "the winner",
    "winners": "the winner",
    "points": "the result",
    "finished": "the end of the game",
    "metrics": "a metric",
}


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def header(game: Game) -> dict[str, Any]:
    """What a game is played with, as JSON data."""
    design = as_data(game.design.describe()) if game.design else None
    rules = as_data(settings(game))
    found = {"game": game.name, "rules": rules, "design": design, "design_digest": digest(design)}
    if isinstance(game, DeckGame) and (decks := vars(game).get("_evenhand_decks")):
        pool = game.pool()
        found["decks"] = [{"name": d.name, "cards": listed_cards(pool, d.copies)} for d in decks]
    return found


class Recording(Play):
    """A game that writes its own trace."""

    def __init__(
        self,
        game: Game,
        seed: int = 1,
        number: int = 0,
        script: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        super().__init__(game, seed, number, script)
        self._deal = {"seed": seed, "number": number}
        self.start = self._moment()
        self.steps: list[dict[str, Any]] = []

    def _moment(self) -> dict[str, Any]:
        shown, facts = self.game.show(self.state), as_data(self.game.facts(self.state))
        return {"chance": self.drawn(), "scores": self.scores, "shown": shown, "facts": facts}

    def advance(self, action: int) -> None:
        game, event = self.game, Event(self.game, self.state, action, [NOBODY])
        said, when = game.say(self.state, action), as_data(game.when_taken(self.state, action))
        step = self.advance_in_silence(action)
        words = {"said": said, "outcome": event.outcome(self.state, NOBODY), "when": when}
        self.steps.append({"seat": step["seat"], "action": int(action)} | words | step)

    def advance_in_silence(self, action: int) -> dict[str, object]:
        """Gives what the rules decide of a step, without the words, which a release may change."""
        seat = self.seat
        super().advance(action)
        return {"seat": seat} | self._moment()

    def ending(self) -> dict[str, Any]:
        ended = ending_of(self)
        winner = int(ended.rows[0, WINNER])
        return {
            "scores": self.scores,
            "winner": winner if winner >= 0 else None,
            "winners": np.flatnonzero(ended.win_shares[0]).tolist(),
            "points": ended.points[0].tolist(),
            "finished": not ended.unfinished[0],
            "metrics": dict(zip(self.game.metrics, ended.metrics[0].tolist(), strict=True)),
        }

    def trace(self, players: Sequence[str]) -> Trace:
        return {
            "format": TRACE[0],
            "format_version": TRACE[1],
            **header(self.game),
            **self._deal,
            "bots": list(players),
            "start": self.start,
            "steps": self.steps,
            **self.ending(),
        }


def winners_in(trace: Trace) -> list[int]:
    """The seats that share the win. Where a trace names none, the top scores show a shared one."""
    if "winners" in trace:
        return trace["winners"]
    if trace["winner"] is not None:
        return [trace["winner"]]
    scores = trace["scores"]
    level = [seat for seat, score in enumerate(scores) if score == max(scores)]
    return level if trace["finished"] and 1 < len(level) < len(scores) else []


def record(table: Game, match: Match, seed: int, number: int) -> Trace:
    """Game `number` of a match: the same game as in a simulation with that seed."""
    table = as_seated(interpreted(table), match, number)
    play = Recording(table, seed, number)

    def note(state: Any, seat: int, moves: list[int], action: int, bot: Any) -> None:
        play.advance(int(action))

    play_games(table, match, seed, number, np.zeros((1, row_width(table, match))), note)
    lineup, shift = match.lineup(table.players), number % table.players if match.rotate else 0
    return play.trace([str(lineup[seat - shift]) for seat in range(table.players)])


class Departure(InputError):
    """The rules do not give the game that a trace holds."""

    def __init__(self, what: str, place: str | None = None) -> None:
        cause = f"the trace was recorded under other rules, or edited: {what}"
        super().__init__(cause, "Use the rules and design that it was recorded with.", place=place)
        self.what = what


def _same(one: Any, other: Any) -> bool:
    """Equal, but for the last digits, which vary between compiled and uncompiled arithmetic."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return one == other or (len(one) == len(other) and all(map(_same, one, other)))
    if isinstance(one, float) and isinstance(other, float):
        return one == other or bool(np.isclose(one, other, 1e-6, 1e-12, equal_nan=True))
    return bool(one == other)


def _compare(now: dict[str, Any], then: dict[str, Any], place: str) -> None:
    for key, value in now.items():
        if key in then and not _same(value, then[key]):
            raise Departure(f"{_WORDS[key]} differs", place)


def replay(game: Game, trace: Trace, watch: Callable[[Play], None] = lambda play: None) -> Play:
    """Play a trace's actions and chance again; refused if the rules no longer give that game.

    `watch` is called at the start and after each action.
    """
    moments = [trace["start"], *trace["steps"]]
    script = {
        name: [n for m in moments for n in m["chance"].get(name, ())] for name in game.streams
    }
    place = "the start"
    try:
        play = Recording(game, script=script)
        _compare(play.start, trace["start"], place)
        for number, step in enumerate(trace["steps"], 1):
            place = f"step {number}"
            if not play.allows(step["action"]):
                raise Departure("its action is not legal", place)
            watch(play)
            _compare(play.advance_in_silence(step["action"]), step, place)
    except OffScript:
        raise Departure(f"{_WORDS['chance']} differs", place) from None
    if not play.over:
        cause = "the trace stops before the game ends: it is cut short, or from other rules"
        raise InputError(cause, "Record the game again.", place=place)
    _compare(play.ending(), trace, "the end")
    watch(play)
    return play


def write_traces(
    table: Game, match: Match, seed: int, games: int, folder: Path, progress: Report, first: int = 0
) -> None:
    if games > MAX_TRACES:
        raise InputError(f"{games:,} traces are over the limit of {MAX_TRACES:,}", "Lower --games.")
    paths = [folder / f"game-{number:05}.json" for number in range(first, first + games)]
    if taken := next((path for path in paths if path.exists()), None):
        raise InputError("would be overwritten", "Choose an empty folder for --traces.", taken)
    table = interpreted(table)
    for number, path in enumerate(paths, first):
        text = json.dumps(record(table, match, seed, number), ensure_ascii=False)
        try:
            write_bytes(path, text.encode())
        except OSError as error:
            raise InputError(
                f"cannot be written ({error.strerror})", "Choose another folder.", folder
            ) from None
        progress((number + 1 - first) / games)
