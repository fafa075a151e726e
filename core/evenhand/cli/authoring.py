"""`new-plugin` and `verify`."""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import (
    AsJson,
    DesignFile,
    GameName,
    Seed,
    Settings,
    game_from,
    print_json,
)
from evenhand.errors import located
from evenhand.pipeline.schema import MAX_GAMES
from evenhand.shell import quoted


def new_plugin(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    engine: Annotated[
        str | None,
        typer.Option(metavar="js|csharp|java", help="A game in that language, not in Python."),
    ] = None,
) -> None:
    """Write a working game to start from, with its sheet, its bots and a balance study."""
    from evenhand.scaffold import write_plugin

    name = write_plugin(folder, engine)
    if engine:
        game, study = (quoted(str(folder / file)) for file in ("game.yaml", "balance.yaml"))
        print(f"Wrote the game {name}. Next:\n\n  evenhand verify {game}\n  evenhand run {study}")
        return
    print(f"Wrote the game {name}. Next:\n\n  pip install -e {quoted(str(folder.resolve()))}")
    print(f"  evenhand verify {name}\n  evenhand run {quoted(str(folder / 'balance.yaml'))}")


def verify(
    game: GameName,
    bots: Annotated[
        list[str] | None,
        typer.Option(
            "--bot", metavar="SPEC", help="Repeatable; by default all that play the game."
        ),
    ] = None,
    design: DesignFile = None,
    rules: Settings = None,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_GAMES, help="By default 20, or fewer long ones."),
    ] = None,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Check that a game and its bots keep to the protocol. Exits with 1 if not."""
    from evenhand.testing.kit import checks, default_games, lift_index_checks, problem_in

    loaded = game_from(game, design, rules)
    with located(place="--bot"):
        found = checks(loaded, bots, games or default_games(loaded), seed)
    results = []
    for name, check in found.items():
        problem = problem_in(check)
        results.append({"name": name, "passed": problem is None, "problem": problem})
        if not as_json:
            print(f"FAILED  {name}: {problem}" if problem else f"ok      {name}", flush=True)
    passed = all(result["passed"] for result in results)
    if passed and lift_index_checks(loaded, bots) and not as_json:
        print("It passes, so it now runs without index checks, until you edit it.")
    if as_json:
        print_json({"game": loaded.name, "passed": passed, "checks": results})
    raise typer.Exit(0 if passed else 1)
