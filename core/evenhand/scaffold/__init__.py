"""Writing a new plugin package from the template beside this file."""

import keyword
import re
import unicodedata
from pathlib import Path
from string import Template

from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.loading.registry import registry

TEMPLATE = Path(__file__).parent / "template"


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


def write_plugin(folder: Path) -> str:
    """Returns the name of its game."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError("already exists and is not empty", "Name a new folder.", folder)
    name = _game_name(folder)
    names = {
        "name": name,
        "Class": name.title().replace("_", "") + "Game",
        "package": f"evenhand_{name}_plugin",
    }
    try:
        for source in sorted(TEMPLATE.rglob("*.in")):
            target = str(source.relative_to(TEMPLATE).with_suffix("")).replace(
                "PACKAGE", names["package"]
            )
            text = Template(source.read_text("utf-8")).substitute(names)
            write_bytes(folder / target, text.encode())
    except OSError as error:
        raise InputError(
            f"cannot be written ({error.strerror})", "Choose another folder.", folder
        ) from None
    return name
