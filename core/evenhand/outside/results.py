"""The results of whole games: checking an engine's lines, and turning them into rows."""

from collections.abc import Mapping, Sequence
from typing import Annotated, NotRequired

import numpy as np
from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import NO_SIDE, NOBODY, UNFINISHED, Teams, declared_scoring
from evenhand.protocol.records import Array
from evenhand.protocol.rows import (
    ACTIONS,
    SCORES,
    WINNER,
    WINNING_SIDES,
    first_metric,
    own_standings,
)


class Ending(TypedDict):
    scores: list[FiniteFloat]
    metrics: NotRequired[dict[str, FiniteFloat]]


class Result(Ending):
    seed: int
    length: NotRequired[Annotated[int, Field(ge=0, le=10**12)]]
    finished: NotRequired[bool]


_ENDING, _RESULT, _RESULTS = TypeAdapter(Ending), TypeAdapter(Result), TypeAdapter(list[Result])
_ENDINGS = TypeAdapter(list[Ending])


def _in_words(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f"it lacks '{key}'"
    return f"'{key}' {first['msg'].replace('Input ', '').split(', unable')[0]}"


def _misfit(ending: Ending, game: Game, over: bool) -> str:
    if len(ending["scores"]) != game.players:
        return f"there must be a score for each of {game.players} seats"
    missing = [name for name in game.metrics if over and name not in ending.get("metrics", ())]
    return f"it lacks the metric '{missing[0]}'" if missing else ""


def checked_ending(answer: object, game: Game, over: bool) -> Ending | str:
    """Or else what is wrong with it."""
    try:
        ending = _ENDING.validate_python(answer)
    except ValidationError as error:
        return _in_words(error)
    return _misfit(ending, game, over) or ending


def fault_in(line: bytes, seed: int, game: Game) -> str:
    try:
        result = _RESULT.validate_json(line)
    except ValidationError as error:
        return _in_words(error)
    if result["seed"] != seed:
        return f"the answer for the seed {seed} was due"
    return _misfit(result, game, over=True)


def write_results(lines: Sequence[bytes], seeds: list[int], game: Game, rows: Array) -> bool:
    """All at once, so that a quick engine does not wait. False if `fault_in` would find any."""
    try:
        results = _RESULTS.validate_json(b"[%b]" % b",".join(lines))
        if [each["seed"] for each in results] != seeds:
            return False
        finished = np.array([each.get("finished", True) for each in results])
        _write_endings(game, results, finished, rows)
    except (ValueError, KeyError):
        return False
    rows[:, ACTIONS] = [each.get("length", 0) for each in results]
    return True


def write_last_answers(answers: Sequence[Mapping[str, object]], game: Game, rows: Array) -> bool:
    """For games that were played in steps. False if `checked_ending` would refuse any."""
    finished = np.array([answer["seat"] is None for answer in answers])
    blank = {"scores": [0.0] * game.players, "metrics": dict.fromkeys(game.metrics, 0.0)}
    whole = [answer if answer["seat"] is None else {**blank, **answer} for answer in answers]
    try:
        _write_endings(game, _ENDINGS.validate_python(whole), finished, rows)
    except (ValueError, KeyError):
        return False
    return True


def _write_endings(game: Game, endings: Sequence[Ending], finished: Array, rows: Array) -> None:
    """What `write_ending` and `measure` do, for many games."""
    scores = np.array([each["scores"] for each in endings]).reshape(len(rows), game.players)
    for column, name in enumerate(game.metrics, first_metric(game.players)):
        rows[:, column] = [each["metrics"][name] for each in endings]
    sides, scoring = Teams.of(game).sides, declared_scoring(game)
    standings = -scores if scoring and scoring.best < scoring.worst else scores
    rows[:, SCORES : SCORES + game.players] = scores
    own_standings(rows, game.players)[:] = standings
    if len(sides) == 1:
        leads = scores.max(axis=1)[None] > 0
    else:
        best = np.array([standings.T[list(side)].max(axis=0) for side in sides])
        leads = best == best.max(axis=0)
        leads &= ~leads.all(axis=0)
    first_seats = np.array([min(side) for side in sides])
    winner = np.where(leads.sum(axis=0) == 1, first_seats[leads.argmax(axis=0)], NOBODY)
    rows[:, WINNER] = np.where(finished, winner, UNFINISHED)
    rows[:, WINNING_SIDES] = np.where(finished, (1 << np.arange(len(sides))) @ leads, NO_SIDE)
