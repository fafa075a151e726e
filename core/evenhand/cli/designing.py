"""`balance`, `check`, `diff` and `print`: the commands that start from a designer's own file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import (
    AsJson,
    Decks,
    Seed,
    Settings,
    bots_at_play,
    game_from,
    print_json,
    print_table,
    warn,
    warnings_in,
)
from evenhand.errors import InputError, located, unknown
from evenhand.jobs.workers import WORKERS
from evenhand.pipeline.schema import MAX_GAMES
from evenhand.protocol.game import usual_objectives
from evenhand.protocol.specs import parse_settings
from evenhand.protocol.wording import Wording, plain_wording
from evenhand.report.words import counted, interval, listed
from evenhand.sheets.rules_file import read_rules, rules_path

app = typer.Typer()
MAX_CHANGES = 30
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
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
Metagame = Annotated[
    bool, typer.Option("--metagame", help="Let players choose factions or build decks.")
]
Picks = Annotated[
    list[str] | None,
    typer.Option(
        "--pick", metavar="OPTION", help="The rules option that a seat chooses; one for each."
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
        int | None, typer.Option(min=0, metavar="N", help="By default, one value in twelve.")
    ] = None,
    locks: Annotated[
        list[str] | None,
        typer.Option("--lock", metavar="NAME", help="A row, a column, or ROW:COLUMN; repeatable."),
    ] = None,
    within: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Move no value by more. By default about a quarter."),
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
    choose: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Choose the best N from a larger pool.")
    ] = None,
    price: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="The one to reprice; by default cost, price or mana."),
    ] = None,
    metagame: Metagame = False,
    picks: Picks = None,
    decks: Decks = None,
) -> None:
    """Playtest a design, find its smallest fix, and write a report and a fixed copy of the file."""
    WORKERS.start(1)  # it loads while the design is read

    from evenhand.cli.drafting import basis, read_keys, run_drafts
    from evenhand.cli.folders import folder_for_design
    from evenhand.pipeline.drafting import Options
    from evenhand.pipeline.headline import reported_in

    loaded, folder = game_from(game, file, rules), out or folder_for_design(file)
    others = read_keys(parse_settings(keys, "--with"))
    own = {
        "games": games,
        "choose": choose,
        "price": price,
        "metagame": metagame,
        "pick": picks,
        "decks": decks,
    }
    others |= {key: value for key, value in own.items() if value}
    options = Options(objectives or (), targets or (), max_edits, locks or (), within, others)
    playtest &= not others.get("choose")  # nobody will play with the whole pool
    run_drafts(
        loaded, basis(game, file, parse_settings(rules), seed), options, folder, playtest, jobs
    )
    summary = json.loads((folder / "summary.json").read_bytes())
    if as_json:
        print_json(summary)
        return
    study = reported_in(folder)
    assert study is not None
    print(f"\n{study.headline.text()}\n")
    for name in study.summary.files if summary.get("advice", "change") == "change" else ():
        if name.startswith("best."):
            print(f"Fixed copy: {folder / name}")
            if read_rules(folder / name):
                print(f"Its rules, to keep beside it: {rules_path(folder / name)}")
    print(f"Report: {folder / 'report.html'}\nStudy: {folder / 'study.yaml'}")


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="STUDY.yaml|FILE", help="A study with targets; with --game, a design."
        ),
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
    from evenhand.kinds.balance.sentences import target
    from evenhand.pipeline.checking import Checker
    from evenhand.pipeline.drafting import aimed
    from evenhand.sheets.yaml_file import YamlFile

    checker = Checker(design and design.absolute(), parse_settings(rules), games, seed)
    if game:
        study: dict[str, object] = {"kind": "balance", "game": game, "design": str(file)}
        if objectives or targets:
            loaded = game_from(game, file, rules, quiet=True)
            study["objectives"] = aimed(loaded, usual_objectives(loaded), objectives, targets)
        result = checker.check(study, Path())
    elif objectives or targets or file.suffix.lower() in TABLES:
        fix = "Name the game of a design with --game; give a study's targets in its file."
        raise InputError("is not a study with its own targets", fix, file)
    else:
        source = YamlFile(file)
        with source.blame():
            result = checker.check(source.data, file.parent)
    warn(result.warnings)
    missed = [f'"{row.wording.title}"' for row in result.targets if not row.met]
    if as_json:
        print_json(result.model_dump(mode="json"))
    else:
        rows = [
            [
                r.wording.title,
                interval(r.value, r.wording.scale, r.wording.unit),
                target(r.wording, r.at_least, r.at_most),
                "met" if r.met else "MISSED" if r.missed else "TOO NEAR TO TELL",
            ]
            for r in result.targets
        ]
        print_table(["", "Value (95% interval)", "Target", ""], rows)
        print(f"Not met: {listed(missed)}." if missed else "Every target above is met.")
    raise typer.Exit(1 if missed else 0)


def _diff_metagames(
    old: Path,
    new: Path,
    game: str,
    rules: list[str] | None,
    seed: int,
    keys: Mapping[str, object],
    as_json: bool,
) -> None:
    """As a study, which has every core, a cache and a report."""
    WORKERS.start(1)

    from evenhand.cli.drafting import PATCH, basis, run_drafted
    from evenhand.cli.folders import folder_for_study
    from evenhand.pipeline.headline import reported_in

    study = {"kind": "metagame", **basis(game, new, parse_settings(rules), seed)}
    study |= {"title": f"From {old.name} to {new.name}", "before": {"design": str(old)}}
    folder = folder_for_study(Path(f"{old.stem}-to-{new.stem}.yaml"))
    run_drafted(study | {key: value for key, value in keys.items() if value}, folder / PATCH, None)
    if as_json:
        print_json(json.loads((folder / "summary.json").read_bytes()))
    elif reported := reported_in(folder):
        print(f"\n{reported.headline.text()}\n\nReport: {folder / 'report.html'}")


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
    players_choose: Metagame = False,
    picks: Picks = None,
    decks: Decks = None,
) -> None:
    """Play two versions of a design on the same deals, and say what has changed."""
    if players_choose or picks or decks:
        if objectives:
            fix = "Leave it out; `evenhand check` sets a metagame against targets."
            raise InputError("does not go with a metagame", fix, place="--objective")
        keys = {"pick": picks, "decks": decks, "bot": bot, "games": games}
        _diff_metagames(old, new, game, rules, seed, keys, as_json)
        return

    from evenhand.kinds.balance.diff import compared
    from evenhand.pipeline.drafting import aimed

    before, after = game_from(game, old, rules), game_from(game, new, rules)
    wanted = aimed(before, usual_objectives(before), objectives, None)
    with located(place="--objective or --bot"), bots_at_play() as notes:
        result = compared(before, after, wanted, bot, games, seed)
    result["warnings"] += warnings_in(notes)
    warn(result["warnings"])
    if as_json:
        print_json(result)
        return
    changes = result["changes"]
    for line in changes[:MAX_CHANGES]:
        print(line)
    if len(changes) > MAX_CHANGES:
        print(f"And {len(changes) - MAX_CHANGES:,} more.")
    print(
        f"\nBoth played the same {counted(result['games'], 'deal')}. Brackets are 95% intervals.\n"
    )
    for kind, title in (("objectives", "Aims"), ("play", f"Played by {result['bot']}")):
        rows = []
        for name, row in result[kind].items():
            own = kind == "objectives"
            words = Wording(**result["wordings"][name]) if own else plain_wording(name)
            figures = [interval(row[key], words.scale, words.unit) for key in ("old", "new")]
            change = interval(row["change"], words.scale, sign="+")
            rows.append([words.title, *figures, change, row["verdict"]])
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
