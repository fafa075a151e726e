"""`balance`, `check`, `diff` and `print`: the commands that start from a designer's own file."""

import json
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import (
    AsJson,
    Seed,
    Settings,
    game_from,
    parse_settings,
    print_json,
    print_table,
    warn,
)
from evenhand.errors import InputError, located, unknown
from evenhand.report.words import counted, interval, limits, listed
from evenhand.studies.schema import MAX_GAMES

app = typer.Typer()
MAX_CHANGES = 30
File = Annotated[Path, typer.Argument(metavar="FILE", help="A deck, card list, board or level.")]
GameOption = Annotated[
    str, typer.Option("--game", metavar="GAME", help="Its name, or its Python file.")
]
SomeGames = Annotated[
    int | None,
    typer.Option(min=2, max=MAX_GAMES, metavar="N", help="By default, a few seconds' worth."),
]
Objectives = Annotated[
    list[str] | None,
    typer.Option(
        "--objective",
        metavar="SPEC",
        help="In place of the game's own, as in closeness:at_most=0.5.",
    ),
]
Targets = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="NAME=VALUE", help="As in closeness=0.55, or closeness=80%."),
]


@app.command()
def balance(
    file: File,
    game: GameOption,
    rules: Settings = None,
    targets: Targets = None,
    objectives: Objectives = None,
    max_edits: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="By default, one value in twelve.")
    ] = None,
    locks: Annotated[
        list[str] | None,
        typer.Option("--lock", metavar="NAME", help="A row, a column, or ROW:COLUMN; repeatable."),
    ] = None,
    within: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Move no value by more, as in 0.25.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Per candidate in the search.")
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="KEY=VALUE", help="Any other key of the study; repeatable."),
    ] = None,
    playtest: Annotated[bool, typer.Option(help="Playtest the design as it is, first.")] = True,
    seed: Seed = 1,
    jobs: Annotated[
        int | None,
        typer.Option("-j", "--jobs", min=1, metavar="N", help="By default one per core."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default results/FILE.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Playtest a design, find its smallest fix, and write a report and a fixed copy of the file."""
    from evenhand.cli.drafting import Draft, run_drafts

    draft = Draft(game_from(game, file, rules), game, file, parse_settings(rules), seed)
    draft.aim(objectives, targets)
    draft.limit(max_edits, locks or (), within)
    draft.set(parse_settings(keys, "--with") | ({"games": str(games)} if games else {}))
    folder = out or Path("results", file.stem)
    run_drafts(draft, folder, playtest, jobs)

    from evenhand.report.page import page_of

    summary = json.loads((folder / "summary.json").read_bytes())
    if as_json:
        print_json(summary)
        return
    page = page_of(summary, folder)
    print(page.verdict, *(f"- {finding}" for finding in page.findings), "", sep="\n")
    for name in sorted(summary["files"]):
        if name.startswith("best."):
            print(f"Fixed copy: {folder / name}")
    print(f"Report: {folder / 'report.html'}\nStudy: {folder / 'study.yaml'}")


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(metavar="STUDY.yaml|FILE", help="A balance study; with --game, a design."),
    ],
    game: Annotated[str | None, typer.Option("--game", metavar="GAME")] = None,
    design: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check this in place of the study's design.")
    ] = None,
    rules: Settings = None,
    targets: Targets = None,
    objectives: Objectives = None,
    games: SomeGames = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="By default the study's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Measure a design against its targets, with no search. Exits with 1 if it misses one."""
    from evenhand.cli.drafting import aimed
    from evenhand.sheets.yaml_file import YamlFile
    from evenhand.studies.checking import Checker

    checker = Checker(design and design.absolute(), parse_settings(rules), games, seed)
    if game:
        study = {"kind": "balance", "game": game, "design": str(file)}
        if objectives or targets:
            loaded = game_from(game, file, rules, quiet=True)
            study["objectives"] = aimed(loaded, loaded.default_objectives, objectives, targets)  # type: ignore[assignment]
        result = checker.check(study, Path())
    elif objectives or targets or file.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        fix = "Name the game of a design with --game; give a study's targets in its file."
        raise InputError("is not a study with its own targets", fix, file)
    else:
        source = YamlFile(file)
        with source.blame():
            result = checker.check(source.data, file.parent)
    warn(result["warnings"])
    missed = [row["name"] for row in result["targets"] if not row["met"]]
    if as_json:
        print_json(result)
    else:
        rows = [
            [row["name"], interval(row["value"]), limits(row), "met" if row["met"] else "MISSED"]
            for row in result["targets"]
        ]
        print_table(["Objective", "Value (95% interval)", "Target", ""], rows)
        print(f"Missed: {listed(missed)}." if missed else "Every target above is met.")
    raise typer.Exit(1 if missed else 0)


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD")],
    new: Annotated[Path, typer.Argument(metavar="NEW")],
    game: GameOption,
    rules: Settings = None,
    objectives: Objectives = None,
    bot: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="Plays for the seats' figures and the metrics."),
    ] = None,
    games: SomeGames = None,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Play two versions of a design on the same deals, and say what has changed."""
    from evenhand.cli.drafting import aimed
    from evenhand.studies.versions import compared

    before, after = game_from(game, old, rules), game_from(game, new, rules)
    wanted = aimed(before, before.default_objectives, objectives, None)
    with located(place="--objective or --bot"):
        result = compared(before, after, wanted, bot, games, seed)
    warn(result["warnings"])
    if as_json:
        print_json(result)
        return
    changes = result["changes"]
    for line in changes[:MAX_CHANGES] + [f"And {len(changes) - MAX_CHANGES:,} more."] * (
        len(changes) > MAX_CHANGES
    ):
        print(line)
    print(
        f"\nBoth played the same {counted(result['games'], 'deal')}. Brackets are 95% intervals.\n"
    )
    for kind, title in (("objectives", "Objective"), ("play", f"Played by {result['bot']}")):
        rows = [
            [
                name,
                interval(row["old"]),
                interval(row["new"]),
                interval(row["change"], sign="+"),
                row["verdict"],
            ]
            for name, row in result[kind].items()
        ]
        print_table([title, "Old", "New", "Change", ""], rows)


@app.command("print")
def print_cards(
    file: File,
    game: GameOption,
    rules: Settings = None,
    paper: Annotated[str, typer.Option(metavar="SIZE", help="a4 or letter.")] = "a4",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="By default FILE-cards.html, here.")
    ] = None,
) -> None:
    """Lay out a deck's cards at playing-card size, nine a page, with marks to cut along."""
    from evenhand.report.card_sheet import PAPERS, write_sheet

    if paper.lower() not in PAPERS:
        with located(place="--paper"):
            raise unknown("paper", paper, PAPERS)
    loaded = game_from(game, file, rules)
    if not (cards := loaded.design.printed(loaded) if loaded.design else []):
        raise InputError(f"{loaded.name} has no cards to print", "Choose a game that has.", file)
    path = out or Path(f"{file.stem}-cards.html")
    pages = write_sheet(path, file.stem, cards, paper.lower())
    print(
        f"{path}: {counted(len(cards), 'card')} on {counted(pages, 'page')}. Print it from a"
        " browser, at 100%."
    )
