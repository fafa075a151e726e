"""Writing a new plugin package, or an engine's starter, from the templates beside this file."""

import keyword
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from string import Template

from evenhand.errors import InputError, located, unknown
from evenhand.files import write_bytes
from evenhand.loading.registry import registry

TEMPLATE, ENGINES = Path(__file__).parent / "template", Path(__file__).parent / "engines"
COMMANDS = {
    "js": "command: node game.js",
    "csharp": "build: mcs -optimize -out:{build}/duel.exe Evenhand.cs Duel.cs\n"
    "command: mono {build}/duel.exe",
    "java": "build: javac -encoding UTF-8 -d {build} Evenhand.java Duel.java\n"
    "command: java -XX:+UseSerialGC -cp {build} Duel",
}


def _game_name(folder: Path) -> str:
    plain = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", plain.lower()))
    if not name[:1].isalpha() or keyword.iskeyword(name):
        fix = "Start the folder's name with a letter from a to z, as in my_game."
        raise InputError("cannot be made into a game's name", fix, folder)
    if any(entry.cls.name == name for entry in registry().entries["game"]):
        raise InputError(
            f"a game named {name} is already installed", "Choose another name.", folder
        )
    return name


def _files(engine: str | None, names: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    for root in (ENGINES / "common", ENGINES / engine) if engine else (TEMPLATE,):
        for source in sorted(root.rglob("*.in" if root is TEMPLATE else "*.*")):
            target, text = str(source.relative_to(root)), source.read_text("utf-8")
            if source.suffix == ".in":
                target, text = target.removesuffix(".in"), Template(text).substitute(names)
            yield target.replace("PACKAGE", names["package"]), text.encode()


def write_plugin(folder: Path, engine: str | None = None) -> str:
    """Returns the name of its game."""
    if engine is not None and engine not in COMMANDS:
        with located(place="--engine"):
            raise unknown("language", engine, COMMANDS)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("already exists and is not empty", "Name a new folder.", folder)
    name = _game_name(folder)
    names = {
        "name": name,
        "Class": name.title().replace("_", "") + "Game",
        "package": f"evenhand_{name}_plugin",
        "commands": COMMANDS.get(engine or "", ""),
    }
    try:
        for target, data in _files(engine, names):
            write_bytes(folder / target, data)
    except OSError as error:
        raise InputError(
            f"cannot be written ({error.strerror})", "Choose another folder.", folder
        ) from None
    return name
