"""Card sheets for the reader's tests, and following the advice in its messages."""

import io
import re
import shlex
import zipfile
from pathlib import Path

from evenhand import InputError
from evenhand.loading.plugins import open_game
from evenhand.protocol.specs import parse_settings

CASES = Path(__file__).parent / "sheets/cases"
_OPTION = r"""--set (?:(?:'[^']*'|"[^"]*")+|\S*[^\s.])"""


def deck(path, *settings, game="top_trumps"):
    """With `--set` values, as on the command line."""
    return open_game(game, path, parse_settings(settings)).design


def advised(message):
    """Each piece of advice in a message, as the values of the `--set` flags that it gives."""
    runs = re.findall(rf"{_OPTION}(?: {_OPTION})*", str(message))
    return [shlex.split(run)[1::2] for run in runs]


def faults(path, *settings, game="top_trumps"):
    """The message, which is empty if the file reads."""
    try:
        deck(path, *settings, game=game)
    except InputError as error:
        return str(error)
    return ""


def with_part(data, name, change):
    """A workbook with one of its parts changed."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = {each: package.read(each) for each in package.namelist()}
    parts[name] = change(parts[name])
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for each, content in parts.items():
            package.writestr(each, content)
    return out.getvalue()
