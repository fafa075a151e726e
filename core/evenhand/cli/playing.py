"""`simulate` and `evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import (
    AsJson,
    Decks,
    DesignFile,
    GameName,
    Games,
    Seed,
    Settings,
    bots_at_play,
    decks_from,
    game_from,
    print_json,
    print_table,
    warn,
    warnings_in,
)
from evenhand.engine.bridge import table_for
from evenhand.engine.bringing import carrying
from evenhand.engine.measuring import CUT_SHORT, estimates, unfinished_warning
from evenhand.engine.simulation import simulation_summary
from evenhand.engine.traces import write_traces
from evenhand.errors import InputError, located
from evenhand.kinds.balance.settings import Aim
from evenhand.kinds.tournament.arena import Arena
from evenhand.kinds.tournament.grids import head_to_head_grid, ratings_grid, winner
from evenhand.kinds.tournament.ring import Entries
from evenhand.kinds.tournament.round_robin import CONTEST
from evenhand.loading.plugins import load_lineup, load_objective
from evenhand.pipeline.schema import MAX_GAMES
from evenhand.progress import Progress
from evenhand.protocol.bot import Bot, peeking_warnings
from evenhand.protocol.game import Game, plainest_bot, usual_bot, usual_objectives
from evenhand.protocol.match import Match
from evenhand.protocol.memory_file import check_replaceable
from evenhand.protocol.outcomes import declared_scoring
from evenhand.protocol.remembering import RememberingBot, learning
from evenhand.protocol.specs import format_spec, parse_settings, parse_spec
from evenhand.protocol.wording import wording_of
from evenhand.report.faults import faults_grid
from evenhand.report.words import capital, counted, interval, percent, player, spaced

Bots = Annotated[
    list[str] | None,
    typer.Option("--bot", metavar="SPEC", help="One per seat, or one for all seats."),
]


def _remembering(bot: Bot) -> RememberingBot:
    if not isinstance(bot, RememberingBot):
        fix = "Name a subclass of RememberingBot as the first --bot."
        raise InputError(f"{bot} remembers nothing between games", fix, place="--save-memory")
    return bot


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
    save_memory: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save what the first bot remembers.")
    ] = None,
    deck_specs: Decks = None,
) -> None:
    """Play games, and give win rates, scores and the game's metrics."""
    loaded, decks = decks_from(game_from(game, design, rules), deck_specs)
    if len(decks) not in (0, 1, loaded.players):
        fix = "Name one per seat or one for all. FILE:NAME is one deck of a table."
        raise InputError(
            f"{len(decks)} decks were named for {loaded.players} seats", fix, place="--deck"
        )

    def new_match() -> Match:
        with located(place="--bot"), bots_at_play():
            lineup = load_lineup(bots or [plainest_bot(loaded)], loaded)
        if decks:
            seats = range(max(len(lineup), len(decks)))
            lineup = [carrying(lineup[n % len(lineup)], decks[n % len(decks)]) for n in seats]
        return Match(lineup, rotate=not fixed_seats)

    match = new_match()
    if save_memory:
        _remembering(match.bots[0])
        check_replaceable(save_memory)
    table = table_for(loaded)
    if traces:
        recorded = new_match()  # the games are played twice, each time from the same memory
        with bots_at_play(), learning(recorded.bots):
            write_traces(table, recorded, seed, games, traces, Progress("Recording"), first)
    with bots_at_play() as notes, learning(match.bots):
        result = simulation_summary(table, match, seed, games, Progress("Playing"), first)
    if save_memory:
        _remembering(match.bots[0]).save_memory(save_memory)
    result["faults"] = notes.faults.json()
    result["warnings"] = peeking_warnings(match.bots) + warnings_in(notes)
    warn(result["warnings"])
    if as_json:
        print_json(result)
        return
    ends = f"{result['draws']:,} drawn, {result['unfinished']:,} unfinished"
    print(
        f"{counted(games, 'game')} in {result['seconds']:.2f} s: {ends}. Brackets are 95%"
        " intervals.\n"
    )
    first_column, heading = (
        ("points", "Points") if declared_scoring(loaded) else ("win_rate", "Wins")
    )
    for kind in ("seats", "bots"):
        rows = [
            [row.get("name", player(n)), percent(row[first_column]), interval(row["score"])]
            for n, row in enumerate(result[kind])
        ]
        print_table([kind[:-1].capitalize(), heading, "Score"], rows)
    if result["metrics"]:
        rows = [[capital(spaced(name)), interval(v)] for name, v in result["metrics"].items()]
        print_table(["", "Per game"], rows)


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
    with bots_at_play() as notes:
        found = estimates(table_for(loaded), chosen, games, seed, Progress("Playing"))
    warnings = unfinished_warning(found) + warnings_in(notes)
    warn(warnings)
    found.pop(CUT_SHORT, None)
    if as_json:
        figures = {label: e.json() for label, e in found.items()}
        print_json({"objectives": figures, "games": games, "warnings": warnings})
        return
    wordings = {
        k: wording_of(chosen[k], name, loaded) for k, name in zip(labels, names, strict=True)
    }
    titles, rows = [wording.title for wording in wordings.values()], []
    for label, wording in wordings.items():
        title = wording.title if titles.count(wording.title) == 1 else f"{wording.title} ({label})"
        figure = found[label]
        played = f"{figure.count:,}" if figure.count else "none needed"
        rows.append([title, interval(figure, wording.scale, wording.unit), played])
    print_table(["", "Value (95% interval)", "Games"], rows)


def tournament(
    game: GameName,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="SPEC", help="An entrant, or a folder of bot files; repeatable."
        ),
    ] = None,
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
    decks: Decks = None,
) -> None:
    """Play a round robin, with --games deals for every seating, and rate the bots."""
    if not (bots or decks):
        raise InputError("there are no entrants", "Name some with --bot.", place="--bot")
    loaded, _ = decks_from(game_from(game, design, rules), decks)
    with located(place="--bot"), bots_at_play():
        named = {"game": game, "design": design and str(design), "rules": parse_settings(rules)}
        entries = named | {
            "bots": bots or [usual_bot(loaded)],
            "decks": decks or [],
            "time_limit": time_limit,
        }
        arena = Arena(loaded, Entries.model_validate(entries))
    entrants, contest = arena.entrants, arena.round_robin
    table, games = table_for(loaded), games or min(200, contest.default_rounds(loaded))
    with bots_at_play() as notes:
        tally = arena.tallies(table, seed, 0, games, Progress("Playing"))[CONTEST]
        elo = contest.elo(arena, table, seed, games)
    result = contest.results(contest.figures(table, tally), elo, games)
    result.faults, result.absent = notes.faults.counted(), entrants.absent
    result.warnings += entrants.warnings() + warnings_in(notes, briefly=True)
    warn(result.warnings)
    if as_json:
        print_json(result.model_dump(mode="json"))
        return
    print(*winner(result), end="\n\n")
    grids = [ratings_grid(result), head_to_head_grid(result)]
    if result.faults:
        grids.append(faults_grid(result.faults))
    for grid in grids:
        print_table(grid.header, [[str(cell) for cell in row] for row in grid.rows])


def _default_specs(game: Game) -> list[str]:
    return [
        format_spec(
            keys.get("objective", label),
            {k: v for k, v in keys.items() if k not in Aim.model_fields},
        )
        for label, keys in usual_objectives(game).items()
    ]
