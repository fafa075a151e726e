"""`learn`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli.common import AsJson, DesignFile, GameName, Seed, Settings, game_from, print_json
from evenhand.errors import InputError
from evenhand.files import read_versioned, write_bytes
from evenhand.jobs.workers import WORKERS
from evenhand.loading.plugins import KNOWLEDGE, SAVED_BOT
from evenhand.protocol.specs import parse_settings


def _check_out(out: Path) -> None:
    """Only a learned bot gives way to another."""
    if out.suffix.lower() != ".json":
        raise InputError("a bot's file ends in .json", f"Give --out {out.stem or 'bot'}.json.", out)
    if not next(folder for folder in out.absolute().parents if folder.exists()).is_dir():
        raise InputError("its folder is a file", "Choose another --out.", out)
    try:
        if not out.exists() or KNOWLEDGE in read_versioned(out, *SAVED_BOT):
            return
    except InputError:
        pass
    fix = "Move it, or choose another --out."
    raise InputError("is not a learned bot, and would be overwritten", fix, out)


def learn(
    game: GameName,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="By default GAME-bot.json.")
    ] = None,
    design: DesignFile = None,
    rules: Settings = None,
    training: Annotated[
        float,
        typer.Option(min=0.001, max=1000, metavar="TIMES", help="1 is about a CPU minute."),
    ] = 1,
    opponents: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="SPEC", help="To measure it against; repeatable."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Against each, once it has learned.")
    ] = None,
    seed: Seed = 1,
    jobs: Annotated[
        int | None,
        typer.Option("-j", "--jobs", min=1, metavar="N", help="By default one per core."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train a bot by self-play, and save it in a file that goes wherever a bot does."""
    WORKERS.start(1)  # it loads while the game does

    from evenhand.cli.drafting import TRAINING, basis, run_drafted
    from evenhand.cli.folders import folder_for_study
    from evenhand.kinds.learn.work import BOT_FILE
    from evenhand.pipeline.headline import reported_in

    loaded = game_from(game, design, rules)
    out = out or Path(f"{loaded.name}-bot.json")
    _check_out(out)
    study = {"kind": "learn", **basis(game, design, parse_settings(rules), seed)}
    study |= {"title": out.name, "training": training, "opponents": opponents, "games": games}
    folder = folder_for_study(out)
    run_drafted(
        {key: value for key, value in study.items() if value is not None}, folder / TRAINING, jobs
    )
    try:
        write_bytes(out, (folder / BOT_FILE).read_bytes())
    except OSError as error:
        fix = f"The bot is in {folder / BOT_FILE}."
        raise InputError(f"cannot be written ({error.strerror})", fix, out) from None
    if as_json:
        print_json(json.loads((folder / "summary.json").read_bytes()))
        return
    reported = reported_in(folder)
    assert reported is not None
    print(f"\n{reported.headline.text().replace(f' {BOT_FILE}.', f' {out}.')}\n")
    print(f"Bot: {out}\nReport: {folder / 'report.html'}")
