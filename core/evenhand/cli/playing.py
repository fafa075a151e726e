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
    bots_at_play,
    game_from,
    print_json,
    print_table,
    warn,
)
from evenhand.contests import RoundRobin
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import UNFINISHED, Meter, estimates, unfinished_warning
from evenhand.engine.simulation import simulation_summary
from evenhand.engine.traces import write_traces
from evenhand.errors import located
from evenhand.loading.entrants import load_entrants
from evenhand.loading.plugins import load_lineup, load_objective
from evenhand.progress import Progress
from evenhand.protocol.bot import peeking_warnings
from evenhand.protocol.faults import fault_warnings
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.specs import format_spec, parse_spec
from evenhand.report.standings import faults_grid, head_to_head_grid, ratings_grid
from evenhand.report.words import counted, interval, percent
from evenhand.studies.balance.schema import Aim
from evenhand.studies.schema import MAX_GAMES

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
    with located(place="--bot"), bots_at_play():
        match = Match(load_lineup(bots or ["random"], loaded), rotate=not fixed_seats)
    table = table_for(loaded)
    if traces:
        with bots_at_play():
            write_traces(table, match, seed, games, traces, Progress("Recording"), first)
    with bots_at_play() as faults:
        result = simulation_summary(table, match, seed, games, Progress("Playing"), first)
    result["faults"] = faults.json()
    warn(peeking_warnings(match.bots) + fault_warnings(result["faults"]))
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
    with located(place="--objective"), bots_at_play():
        specs = list(dict.fromkeys(objectives or _default_specs(loaded)))
        names = [parse_spec(spec)[0] for spec in specs]
        # An objective that is used twice is told apart by its whole SPEC.
        labels = [n if names.count(n) == 1 else spec for n, spec in zip(names, specs, strict=True)]
        chosen = {k: load_objective(spec, loaded) for k, spec in zip(labels, specs, strict=True)}
    with bots_at_play() as faults:
        found = estimates(table_for(loaded), chosen, games, seed, Progress("Playing"))
    warn(unfinished_warning(found) + fault_warnings(faults.json()))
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
        list[str],
        typer.Option(
            "--bot", metavar="SPEC", help="An entrant, or a folder of bot files; repeatable."
        ),
    ],
    design: DesignFile = None,
    rules: Settings = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_GAMES, help="Deals for every seating.")
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, max=86_400, help="For each call of a Python bot."),
    ] = None,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Play a round robin, with --games deals for every seating, and rate the bots."""
    loaded = game_from(game, design, rules)
    with located(place="--bot"), bots_at_play():
        entrants = load_entrants(bots, loaded, time_limit=time_limit)
        contest = RoundRobin(loaded, entrants.bots)
    table, games = table_for(loaded), games or min(200, contest.default_rounds(loaded))
    with bots_at_play() as faults:
        tally = Meter(table, {"": contest}).tallies(table, seed, 0, games, Progress("Playing"))[""]
        elo = contest.elo(table, seed, games)
    result = contest.results(contest.figures(table, tally), elo, games)
    result |= {"faults": faults.json(), "absent": entrants.absent}
    result["warnings"] += entrants.warnings() + fault_warnings(result["faults"], briefly=True)
    warn(result["warnings"])
    if as_json:
        print_json(result)
        return
    grids = [ratings_grid(result), head_to_head_grid(result), faults_grid(result["faults"])]
    for grid in grids if result["faults"] else grids[:2]:
        print_table(grid.header, [[str(cell) for cell in row] for row in grid.rows])


def _default_specs(game: Game) -> list[str]:
    return [
        format_spec(
            keys.get("objective", label),
            {k: v for k, v in keys.items() if k not in Aim.model_fields},
        )
        for label, keys in game.default_objectives.items()
    ]
