"""Games and decisions as tables, for notebooks and for training bots."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.observing import observation
from evenhand.engine.python_driver import play_games
from evenhand.engine.runner import Runner, blocks
from evenhand.errors import InputError
from evenhand.files import atomic
from evenhand.loading.plugins import load_game, load_lineup
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.played import Played
from evenhand.protocol.remembering import learning
from evenhand.protocol.rows import WINNER, row_width

if TYPE_CHECKING:
    import polars as pl

DECISIONS_VERSION = 1
Bots = str | Bot | Sequence[str | Bot]


def _seat(game: str | type[Game] | Game, bots: Bots, games: int, fixed: bool) -> tuple[Game, Match]:
    if games < 1:
        raise InputError(f"games cannot be {games}", "Play at least one.")
    loaded = game if isinstance(game, Game) else load_game(game)
    lineup = load_lineup([bots] if isinstance(bots, str | Bot) else bots, loaded)
    return table_for(loaded), Match(lineup, rotate=not fixed)


def simulate(
    game: str | type[Game] | Game,
    bots: Bots = "random",
    *,
    games: int = 10_000,
    seed: int = 1,
    fixed_seats: bool = False,
) -> "pl.DataFrame":
    """Play games, and return a Polars frame with a row for each.

    Its columns are `game`, `winner` (a seat, or null), `finished`, `actions`, then `bot_N` and
    `score_N` for each seat, then `metric_NAME` for each of the game's metrics, and `points_N`.
    A `RememberingBot` object keeps what it learns, and goes on from there in the next call.
    """
    import polars as pl

    table, match = _seat(game, bots, games, fixed_seats)
    runner, names = Runner(table, match), pl.Series([str(b) for b in match.lineup(table.players)])

    def frame(first: int, played: Played) -> pl.DataFrame:
        winner = pl.Series(played.rows[:, WINNER]).cast(pl.Int8)
        columns = {
            "game": np.arange(first, first + len(played)),
            "winner": winner.scatter((winner < 0).arg_true(), None),
            "finished": ~played.unfinished,
            "actions": played.actions.astype(np.int64),
        }
        for seat in range(table.players):
            columns[f"bot_{seat}"] = names.gather((seat - played.shifts) % table.players)
            columns[f"score_{seat}"] = played.scores[:, seat]
        metrics = {f"metric_{n}": v for n, v in zip(table.metrics, played.metrics.T, strict=True)}
        points = {f"points_{seat}": column for seat, column in enumerate(played.points.T)}
        return pl.DataFrame(columns | metrics | points)

    with learning(match.bots):
        return pl.concat(frame(b[0], runner.play([table], [seed], *b)) for b in blocks(0, games))


def _decisions(table: Game, match: Match, seed: int, number: int) -> list[tuple[Any, ...]]:
    made = []

    def note(state: Any, seat: int, moves: list[int], action: int, bot: Bot) -> None:
        seen = json.dumps(observation(table, state, seat), ensure_ascii=False)
        made.append((int(seat), str(bot), seen, [int(move) for move in moves], int(action)))

    rows = np.zeros((1, row_width(table, match)))
    play_games(table, match, seed, number, rows, note)
    end = Played(table, rows, np.zeros(1, int))
    by_seat = list(zip(*(a[0].tolist() for a in (end.scores, end.wins, end.points)), strict=True))
    return [(number, step, *decision, *by_seat[decision[0]]) for step, decision in enumerate(made)]


def export_decisions(
    game: str | type[Game] | Game,
    path: str | Path,
    bots: Bots = "random",
    *,
    games: int = 1_000,
    seed: int = 1,
    fixed_seats: bool = False,
) -> None:
    """Write a new Parquet file with a row per decision, from the same games as `simulate`.

    Its columns are `game`, `step`, `seat`, `bot`, `observation` (JSON text: only what the seat
    could see), `moves`, `action`, and how that seat ended: `score`, `won` and `points`.
    """
    import polars as pl

    if Path(path).exists():
        raise InputError("would be overwritten", "Remove it, or choose another name.", path)
    table, match = _seat(game, bots, games, fixed_seats)
    schema: dict[str, Any] = dict.fromkeys(("game", "step", "seat"), pl.Int64)
    schema |= {"bot": pl.String, "observation": pl.String, "moves": pl.List(pl.Int64)}
    schema |= {"action": pl.Int64, "score": pl.Float64, "won": pl.Boolean, "points": pl.Float64}
    with (
        tempfile.TemporaryDirectory() as folder,
        atomic(Path(path)) as partial,
        learning(match.bots),
    ):
        parts = []
        for first, count in blocks(0, games, 500):  # in parts, so that memory stays flat
            rows = [
                r for n in range(first, first + count) for r in _decisions(table, match, seed, n)
            ]
            parts.append(Path(folder, f"{first}.parquet"))
            pl.DataFrame(rows, schema=schema, orient="row").write_parquet(parts[-1])
        metadata = {"format_version": str(DECISIONS_VERSION), "game": table.name}
        pl.scan_parquet(parts, glob=False).sink_parquet(partial, metadata=metadata)
