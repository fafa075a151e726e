"""`list`, `show` and `convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from evenhand.cli.common import (
    AsJson,
    DesignFile,
    GameName,
    Settings,
    game_from,
    print_json,
    print_table,
    warn,
)
from evenhand.errors import InputError
from evenhand.files import atomic
from evenhand.loading.registry import Entry, plural, registry
from evenhand.pipeline.lookup import Chosen
from evenhand.protocol.params import declared, first_paragraph, settings
from evenhand.protocol.study_kind import StudyKind
from evenhand.protocol.wording import Noun
from evenhand.report.words import capital, exactly, setting_value


def _described(entry: Entry) -> dict[str, Any]:
    defaults = {name: setting.default for name, setting in declared(entry.cls).items()}
    if issubclass(entry.cls, StudyKind):
        defaults = Chosen(entry.cls).own_keys()
    return {
        "name": entry.cls.name,
        "package": entry.package,
        "game": entry.game,
        "about": first_paragraph(entry.cls),
        "parameters": {
            k: v if isinstance(v, int | float | list | None) else str(v)
            for k, v in defaults.items()
        },
    }


def list_plugins(as_json: AsJson = False) -> None:
    """List the games, bots, objectives, optimisers and kinds of study, and their packages."""
    found = registry()
    listing = {
        plural(kind): [
            _described(e) for e in sorted(entries, key=lambda e: (e.game or "", e.cls.name))
        ]
        for kind, entries in found.entries.items()
    }
    warn(found.problems())
    if as_json:
        print_json(listing | {"broken": [{"name": k, "cause": v} for k, v in found.broken.items()]})
        return
    for kind, items in listing.items():
        rows = [
            [
                item["name"],
                item["game"] or "",
                item["package"],
                item["about"],
                ", ".join(item["parameters"]),
            ]
            for item in items
        ]
        print_table([kind.capitalize(), "For", "Package", "", "Settings"], rows)


def convert(
    game: GameName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Its suffix chooses the format.")],
    design: DesignFile = None,
    rules: Settings = None,
) -> None:
    """Write a design, or a game's sample, to a new file in any format that the game writes."""
    found = game_from(game, design, rules).design
    if found is None:
        raise InputError(f"{game} has no design", "Choose a game that has one.")
    if out.exists():
        raise InputError("would be overwritten", "Remove it, or choose another name.", out)
    if out.suffix.lower() not in (suffixes := [found.suffix, *found.other_suffixes]):
        raise InputError(
            "is not a format of this design", f"Use {' or '.join(dict.fromkeys(suffixes))}.", out
        )
    try:
        with atomic(out) as partial:
            found.write(partial)
    except OSError as error:
        raise InputError(
            f"cannot be written ({error.strerror})", "Choose another folder.", out
        ) from None
    print(f"Wrote {out}")


def show(
    game: GameName, design: DesignFile = None, rules: Settings = None, as_json: AsJson = False
) -> None:
    """Show how a design file was read, and the rules options."""
    table = game_from(game, design, rules)
    if as_json:
        print_json(table.design.describe() if table.design else {"rules": settings(table)})
        return
    if table.design:
        print("\n".join(table.design.notes()), end="\n\n")
        columns, rows = table.design.grid(table.design.values())
        if rows:
            cells = [
                [name, *(exactly(row[c]) if c in row else "" for c in columns)]
                for name, row in rows
            ]
            # A design's rows need not be the game's parts: a board's may be tiles.
            are_parts = {name for name, _ in rows} <= set(table.parts)
            print_table([capital(Noun.of(table).one) if are_parts else "", *columns], cells)
    options = declared(type(table))
    values = [[k, setting_value(v), options[k].help] for k, v in settings(table).items()]
    print_table(["Rules option (for --set)", "Value", "Meaning"], values)
