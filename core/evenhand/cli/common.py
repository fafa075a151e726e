"""The options that commands share, and their two ways of printing."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from evenhand.engine.bringing import with_named_decks
from evenhand.engine.notes import Notes, noting
from evenhand.engine.wrapping import wrap_warnings
from evenhand.errors import InputError, located
from evenhand.loading.plugins import open_game
from evenhand.pipeline.schema import MAX_GAMES
from evenhand.protocol.game import Game
from evenhand.protocol.pool import Deck
from evenhand.protocol.specs import parse_settings
from evenhand.report.faults import fault_warnings
from evenhand.sheets.rules_file import read_rules, rules_path

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name, or its Python file.")]
DesignFile = Annotated[
    Path | None, typer.Option("--design", metavar="FILE", help="By default, the game's sample.")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A rules option; repeatable.")
]
Decks = Annotated[
    list[str] | None,
    typer.Option(
        "--deck", metavar="FILE", help="A list, a table, a folder, a faction or stock; repeatable."
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same games.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON.")]


def _playable(games: int) -> int:
    if not 1 <= games <= MAX_GAMES:
        raise InputError(
            f"cannot be {games}", f"Give a number from 1 to {MAX_GAMES:,}.", place="--games"
        )
    return games


Games = Annotated[int, typer.Option(metavar="N", help="How many to play.", callback=_playable)]


def game_from(
    name: str, design: Path | None, settings: Sequence[str] | None, quiet: bool = False
) -> Game:
    try:
        game = open_game(name, design, parse_settings(settings))
    except InputError as error:
        if error.keys[:1] == ("rules",):
            error.file, error.place = None, "--set"
        raise
    if design and not quiet and (beside := read_rules(design)):
        given = parse_settings(settings)
        options = (f"{k} (but --set replaces it)" if k in given else k for k in beside)
        print(f"{rules_path(design)} sets {', '.join(options)}.", file=sys.stderr)
    warn(game.design.warnings() if game.design and not quiet else ())
    warn(() if quiet else wrap_warnings(game))
    return game


def decks_from(game: Game, specs: Sequence[str] | None) -> tuple[Game, list[Deck]]:
    """The game as it is played with the decks of `--deck`, and those."""
    with located(place="--deck"):
        return with_named_decks(game, specs or ())


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


@contextmanager
def bots_at_play() -> Iterator[Notes]:
    """Take notes of play, and keep what bots print off standard output."""
    with noting() as notes, redirect_stdout(sys.stderr), _no_silent_exit():
        yield notes


@contextmanager
def _no_silent_exit() -> Iterator[None]:
    """`os._exit(0)` in a bot would look like a command that has gone well."""
    leave, ours = os._exit, os.getpid()

    def explained(status: int) -> NoReturn:
        if os.getpid() == ours:
            caller = sys._getframe(1)
            place = caller.f_code.co_filename, f"line {caller.f_lineno}"
            error = InputError("os._exit() ended the process", "Remove the call.", *place)
            print(f"Error: {error}", file=sys.stderr, flush=True)
            status = 2
        leave(status)

    os._exit = explained
    try:
        yield
    finally:
        os._exit = leave


def warnings_in(notes: Notes, briefly: bool = False) -> list[str]:
    return notes.misfits.warnings() + fault_warnings(notes.faults.counted(), briefly)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False)  # users' text stays text
    if not console.is_terminal:
        console.width = 200
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*row)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), end="\n\n")
