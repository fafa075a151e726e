"""`replay`, `serve`, `leaderboard` and `compare`."""

import logging
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli.common import (
    AsJson,
    Decks,
    Games,
    Seed,
    Settings,
    decks_from,
    game_from,
    print_json,
    print_table,
    warn,
)
from evenhand.errors import InputError, located
from evenhand.loading.plugins import find_class, load_bot
from evenhand.progress import Progress
from evenhand.protocol.specs import parse_settings
from evenhand.report.page_files import write_page
from evenhand.report.words import counted, interval, listed, percent

if TYPE_CHECKING:
    from evenhand.web.offers import Offer

app = typer.Typer()
DATA = Path("evenhand-play")
PAGE_MARK = b'<meta name="generator" content="Evenhand replay">'
KINDS = {"person": "person", "bot": "remote bot", "house": "bot", "design": "design"}

Data = Annotated[Path, typer.Option(metavar="DIR", help="The server's ratings and traces.")]
OneGame = Annotated[
    str | None,
    typer.Argument(metavar="[GAME]", help="A game's name or Python file; by default all."),
]
TraceDesign = Annotated[
    Path | None,
    typer.Option("--design", metavar="FILE", help="For a game that cannot restore a trace's own."),
]


@app.command()
def replay(
    trace: Annotated[Path, typer.Argument(metavar="TRACE.json")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="By default, beside the trace.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="FILE", help="For a game that is not installed.")
    ] = None,
    design: TraceDesign = None,
    rules: Settings = None,
    as_recorded: Annotated[
        bool, typer.Option("--as-recorded", help="Show the trace's own words; use no rules.")
    ] = False,
) -> None:
    """Turn a trace into one page that works offline."""
    from evenhand.engine.traces import Departure
    from evenhand.web.replay import replay_page
    from evenhand.web.trace_file import game_of, read_trace

    stored, options = read_trace(trace), parse_settings(rules)
    try:
        with located(trace):
            html = replay_page(
                stored, None if as_recorded else game_of(stored, game, design, options)
            )
    except Departure as error:
        error.fix = "Use the release that recorded it, or add --as-recorded to read it as text."
        raise
    out = out or trace.with_suffix(".html")
    write_page(out, html, PAGE_MARK, "a replay")
    print(f"Open {out} in a browser.")


def _offers(
    game: str | None,
    designs: list[Path],
    rules: list[str],
    bots: list[str],
    studies: list[Path],
    decks: list[str],
) -> list["Offer"]:
    from evenhand.web.offers import Offer, sample_offers, study_offers

    warnings: list[str] = []
    if game:
        paths: list[Path | None] = [*designs] or [None]
        offers = [
            Offer(game_from(game, path, rules), path.name if path else "Sample", path)
            for path in paths
        ]
        for offer in offers:
            offer.decks |= {deck.name: deck for deck in decks_from(offer.game, decks)[1]}
    elif designs or rules or bots or decks:
        raise InputError(
            "--design, --set, --deck and --bot need a game", "Write `evenhand serve GAME ...`."
        )
    else:
        offers = list(sample_offers(warnings))
    only = offers[0].game if game else None
    for folder in studies or [Path("results")]:
        found = list(study_offers(folder, only, warnings))
        if studies and not found:
            warn(warnings)
            cause = f"holds no finished balance study{f' of {only.name}' if only else ''}"
            raise InputError(cause, "Name the folder with its summary.json.", folder)
        offers += found
    taken = set()
    for offer in offers:
        while (offer.game.name, offer.title) in taken:
            offer.title += "+"
        taken.add((offer.game.name, offer.title))
        with located(place="--bot"):
            for spec in reversed(bots):
                offer.add_bot(spec, load_bot(spec, offer.game))
    warn(warnings)
    return offers


@app.command()
def serve(
    game: OneGame = None,
    designs: Annotated[
        list[Path] | None, typer.Option("--design", metavar="FILE", help="To offer; repeatable.")
    ] = None,
    rules: Settings = None,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="SPEC", help="To offer beside the installed; repeatable."),
    ] = None,
    studies: Annotated[
        list[Path] | None,
        typer.Option("--study", metavar="DIR", help="Offer its best design. [default: results/*]"),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0: any free.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    origins: Annotated[
        list[str] | None,
        typer.Option("--origin", metavar="URL", help="A name that it is reached by; repeatable."),
    ] = None,
    data: Data = DATA,
    grace: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="To reconnect, before a bot stands in.")
    ] = 60,
    turn_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="For a move, while others wait.")
    ] = 300,
    bot_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, help="For a bot's move, with its compiling.")
    ] = 600,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most processes for bots to think in.")
    ] = max(8, os.cpu_count() or 1),
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="For tests: it makes deals predictable.")
    ] = None,
    decks: Decks = None,
) -> None:
    """Play in the browser, against bots or other people."""
    from evenhand.web import server
    from evenhand.web.ledger import Ledger
    from evenhand.web.lobby import Lobby
    from evenhand.web.room import Limits
    from evenhand.web.workers import Workers

    for origin in origins or ():
        if not re.fullmatch(r"https?://[\w.-]+(:\d+)?/?", origin):
            fix = "Write it as in http://studio.local:8000."
            raise InputError(f"'{origin}' is not an origin", fix, place="--origin")
    offers = _offers(game, designs or [], rules or [], bots or [], studies or [], decks or [])
    with server.listen(host, port) as listener:
        pool, limits = Workers(workers, bot_limit), Limits(grace, turn_limit)
        lobby = Lobby(offers, Ledger(data), pool, limits, seed)
        address, port = listener.getsockname()[:2]
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        print(f"Play at {url}/ (Ctrl-C stops). Ratings and traces go to {data}.", flush=True)
        logging.basicConfig(format="%(message)s")
        server.run(server.application(lobby, origins or ()), listener)


def _name_of(game: str | None) -> str | None:
    return find_class("game", game).name if game else None


@app.command()
def leaderboard(game: OneGame = None, data: Data = DATA, as_json: AsJson = False) -> None:
    """The Elo ratings of the people and bots that played at a server."""
    from evenhand.web.ledger import read_leaderboard

    name = _name_of(game)
    boards = {key: rows for key, rows in read_leaderboard(data).items() if name in (None, key)}
    if as_json:
        print_json({"games": boards})
        return
    for key, board in boards.items():
        rows = [
            [
                r["name"],
                KINDS[r["kind"]],
                f"{r['rating']:.0f}",
                f"{r['games']:,}",
                percent(r["win_rate"]),
            ]
            for r in board
        ]
        print_table([key, "", "Elo", "Games", "Wins (95% interval)"], rows)
    if not boards:
        print("No rated game has been finished yet.")


def _print_comparison(table: dict[str, Any]) -> None:
    people, bots, mixed = table["people"], table["bots"], table["against"]
    first_seat = table["seats"] > 1 and not mixed
    against = f" against {listed(mixed)}" if mixed else " among people" if first_seat else ""
    who = "1 person" if table["players"] == 1 else f"{table['players']} people"
    print(
        f"{table['game']}, {table['design']}: {counted(people['games'], 'game')}{against} ({who})."
    )
    sides: dict[str, list[str]] = {}
    for bot in bots:
        gap = bot["people_ahead_by"]
        side = "more often than" if gap["low"] > 0 else "less often than" if gap["high"] < 0 else ""
        sides.setdefault(side, []).append(bot["name"])
    subject = "With people, the first player wins" if first_seat else "People win"
    for side, names in sorted(sides.items(), reverse=True):
        if side:
            print(f"{subject} {side} {'with ' * first_seat}{listed(names)}.")
        else:
            print(f"So far, people's win rate cannot be told from that of {listed(names)}.")
    columns, seat = [people, *bots], "First player's " if first_seat else ""
    rows = [
        ["Games", *(f"{c['games']:,}" for c in columns)],
        [f"{seat}wins".capitalize(), *(percent(c["win_rate"]) for c in columns)],
        [f"{seat}score".capitalize(), *(interval(c["score"]) for c in columns)],
        ["Actions in a game", *(interval(c["actions"]) for c in columns)],
        *([name, *(interval(c["metrics"][name]) for c in columns)] for name in people["metrics"]),
    ]
    print()
    print_table(["", "People", *(bot["name"] for bot in bots)], rows)


@app.command()
def compare(
    game: OneGame = None,
    data: Data = DATA,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="SPEC", help="To take people's seats; by default the ladder."
        ),
    ] = None,
    design: TraceDesign = None,
    games: Games = 1000,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Compare people's results at a server with bots' results on the same design."""
    from evenhand.web.ledger import TRACES
    from evenhand.web.people import Comparison

    paths = sorted((data / TRACES).glob("[!.]*.json"))
    comparison = Comparison(bots or (), games, seed, Progress("Playing"), game, design)
    result = comparison.of(paths, _name_of(game))
    warn(result["warnings"])
    if not result["tables"]:
        fix = "Play some with `evenhand serve`, or name its folder with --data."
        raise InputError("holds no game of people's that can be compared", fix, data)
    if as_json:
        print_json(result)
        return
    for table in result["tables"]:
        _print_comparison(table)
