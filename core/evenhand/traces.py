"""Traces: recorded games that can still be read after the rules have changed."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.game import UNFINISHED, Game
from evenhand.engine.match import WINNER, Match, row_width
from evenhand.engine.python_driver import play_games
from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.params import settings
from evenhand.progress import Report
from evenhand.stepping import Play, as_data

TRACE = ("trace", 1)
MAX_TRACES = 100_000


def _moment(play: Play) -> dict[str, Any]:
    shown, facts = play.game.show(play.state), as_data(play.game.facts(play.state))
    return {"chance": play.drawn(), "scores": play.scores, "shown": shown, "facts": facts}


def record(table: Game, match: Match, seed: int, number: int) -> dict[str, Any]:
    """Game `number` of a match: the same game as in a simulation with that seed."""
    play = Play(table, seed, number)
    start, steps = _moment(play), []

    def note(state: Any, seat: int, moves: list[int], action: int, bot: Any) -> None:
        step = {"seat": int(seat), "action": int(action), "said": table.say(play.state, action)}
        step["when"] = as_data(table.when_taken(play.state, action))
        play.apply(action)
        steps.append(step | _moment(play))

    row = np.zeros((1, row_width(table, match)))
    play_games(table, match, seed, number, row, note)
    lineup, shift = match.lineup(table.players), number % table.players * match.rotate
    return {
        "format": TRACE[0],
        "format_version": TRACE[1],
        "game": table.name,
        "rules": as_data(settings(table)),
        "design": table.design.describe() if table.design else None,
        "seed": seed,
        "number": number,
        "bots": [str(lineup[seat - shift]) for seat in range(table.players)],
        "start": start,
        "steps": steps,
        "scores": play.scores,
        "winner": int(row[0, WINNER]) if row[0, WINNER] >= 0 else None,
        "finished": bool(row[0, WINNER] != UNFINISHED),
    }


def replay(game: Game, trace: dict[str, Any]) -> Play:
    """Play a trace's actions and chance again; refused if the rules no longer give that game."""
    moments = [trace["start"], *trace["steps"]]
    script = {
        name: [n for m in moments for n in m["chance"].get(name, ())] for name in game.streams
    }
    fix = "Use the rules and design that it was recorded with."
    try:
        play = Play(game, script=script)
        for number, moment in enumerate(moments):
            if number:
                play.apply(moment["action"])
            if (play.drawn(), play.scores) != (moment["chance"], moment["scores"]):
                raise InputError(f"the game departs from the trace at step {number}", fix)
    except ValueError as error:
        raise InputError(f"the game departs from the trace: {error}", fix) from None
    return play


def write_traces(
    table: Game, match: Match, seed: int, games: int, folder: Path, progress: Report
) -> None:
    if games > MAX_TRACES:
        raise InputError(f"{games:,} traces are over the limit of {MAX_TRACES:,}", "Lower --games.")
    paths = [folder / f"game-{number:05}.json" for number in range(games)]
    if taken := next((path for path in paths if path.exists()), None):
        raise InputError("would be overwritten", "Choose an empty folder for --traces.", taken)
    for number, path in enumerate(paths):
        text = json.dumps(record(table, match, seed, number), ensure_ascii=False)
        try:
            write_bytes(path, text.encode())
        except OSError as error:
            raise InputError(
                f"cannot be written ({error.strerror})", "Choose another folder.", folder
            ) from None
        progress((number + 1) / games)
