"""`simulate` and `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import (
    AsJson,
    DesignFile,
    GameName,
    Games,
    Seed,
    Settings,
    game_from,
    print_json,
    print_table,
    warn,
)
from evenhand.contests import RoundRobin
from evenhand.engine.bot import peeking_warnings
from evenhand.engine.bridge import table_for
from evenhand.engine.game import Game
from evenhand.engine.match import Match
from evenhand.errors import located
from evenhand.loading import load_bot, load_lineup, load_objective
from evenhand.measuring import UNFINISHED, Meter, estimates, unfinished_warning
from evenhand.progress import Progress
from evenhand.report.standings import head_to_head_grid, ratings_grid
from evenhand.report.words import counted, interval, percent
from evenhand.simulation import simulation_summary
from evenhand.specs import format_spec, parse_spec
from evenhand.studies.balance.schema import Aim
from evenhand.studies.schema import MAX_GAMES
from evenhand.traces import write_traces

Bots = Annotated[
    list[str] | None,
    typer.Option("--bot", metavar="SPEC", help="One per seat, or one for all seats."),
]


def simulate(
    game: GameName,
    bots: Bots = None,
    design: DesignFile = None,
    rules: Settings = None,
    games: Games = 10_000,
    seed: Seed = 1,
    first: Annotated[
        int, typer.Option(min=0, max=MAX_GAMES, metavar="N", help="The seed's game to start with.")
    ] = 0,
    fixed_seats: Annotated[
        bool, typer.Option("--fixed-seats", help="Do not rotate the bots.")
    ] = False,
    traces: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Record each game here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play games, and give win rates, scores and the game's metrics."""
    loaded = game_from(game, design, rules)
    with located(place="--bot"):
        match = Match(load_lineup(bots or ["random"], loaded), rotate=not fixed_seats)
    table = table_for(loaded)
    if traces:
        write_traces(table, match, seed, games, traces, Progress("Recording"), first)
    result = simulation_summary(table, match, seed, games, Progress("Playing"), first)
    warn(peeking_warnings(match.bots))
    if as_json:
        print_json(result)
        return
    ends = f"{result['draws']:,} drawn, {result['unfinished']:,} unfinished"
    print(
        f"{counted(games, 'game')} in {result['seconds']:.2f} s: {ends}. Brackets are 95%"
        " intervals.\n"
    )
    for kind in ("seats", "bots"):
        rows = [
            [row.get("name", str(n)), percent(row["win_rate"]), interval(row["score"])]
            for n, row in enumerate(result[kind])
        ]
        print_table([kind[:-1].capitalize(), "Wins", "Score"], rows)
    if result["metrics"]:
        print_table(
            ["Metric", "Per game"], [[k, interval(v)] for k, v in result["metrics"].items()]
        )


def evaluate(
    game: GameName,
    objectives: Annotated[
        list[str] | None,
        typer.Option("--objective", metavar="SPEC", help="Repeatable; by default the game's own."),
    ] = None,
    design: DesignFile = None,
    rules: Settings = None,
    games: Games = 10_000,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Measure objectives on one design."""
    loaded = game_from(game, design, rules)
    with located(place="--objective"):
        specs = list(dict.fromkeys(objectives or _default_specs(loaded)))
        names = [parse_spec(spec)[0] for spec in specs]
        # An objective that is used twice is told apart by its whole SPEC.
        labels = [n if names.count(n) == 1 else spec for n, spec in zip(names, specs, strict=True)]
        chosen = {k: load_objective(spec, loaded) for k, spec in zip(labels, specs, strict=True)}
    found = estimates(table_for(loaded), chosen, games, seed, Progress("Playing"))
    warn(unfinished_warning(found))
    found.pop(UNFINISHED, None)
    if as_json:
        print_json({"objectives": {label: e.json() for label, e in found.items()}, "games": games})
    else:
        rows = [
            [label, interval(e.json()), f"{e.count:,}" if e.count else "exact"]
            for label, e in found.items()
        ]
        print_table(["Objective", "Value (95% interval)", "Games"], rows)


def tournament(
    game: GameName,
    bots: Annotated[
        list[str], typer.Option("--bot", metavar="SPEC", help="An entrant; repeatable.")
    ],
    design: DesignFile = None,
    rules: Settings = None,
    games: Games = 200,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Play a round robin, with --games deals for every seating, and rate the bots."""
    loaded = game_from(game, design, rules)
    with located(place="--bot"):
        contest = RoundRobin(loaded, [load_bot(spec, loaded) for spec in bots])
    table = table_for(loaded)
    tally = Meter(table, {"": contest}).tallies(table, seed, 0, games, Progress("Playing"))[""]
    result = contest.results(contest.figures(table, tally), contest.elo(table, seed, games), games)
    warn(result["warnings"])
    if as_json:
        print_json(result)
        return
    for grid in (ratings_grid(result), head_to_head_grid(result)):
        print_table(grid.header, [[str(cell) for cell in row] for row in grid.rows])


def _default_specs(game: Game) -> list[str]:
    return [
        format_spec(
            keys.get("objective", label),
            {k: v for k, v in keys.items() if k not in Aim.model_fields},
        )
        for label, keys in game.default_objectives.items()
    ]
