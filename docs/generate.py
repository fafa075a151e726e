"""Writes the reference pages from the code, each time that the site is built."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import typer
from pygments.lexers.special import TextLexer
from sphinx.application import Sphinx

import evenhand
from evenhand.cli import app
from evenhand.loading.registry import plural, registry
from evenhand.protocol.params import declared, first_paragraph

FOLDER = Path(__file__).parent / "reference"
TITLES = {"study": "Kinds of study", "optimizer": "Optimisers"}


def _options() -> Iterator[str]:
    yield "# Every command's options\n\nThis is what `evenhand COMMAND --help` prints."
    group = typer.main.get_group(app)
    for name, command in group.commands.items():
        context = command.context_class(command, info_name=f"evenhand {name}", terminal_width=96)
        yield f"## {name}\n\n```text\n{command.get_help(context)}\n```"


def _settings(cls: type) -> Iterator[str]:
    yield "| Setting | Default | Range | |\n|---|---|---|---|"
    for name, setting in declared(cls).items():
        limits = "" if None in (setting.low, setting.high) else f"{setting.low} to {setting.high}"
        is_plain = isinstance(setting.default, bool | int | float | str) and setting.default != ""
        default = f"`{setting.default}`" if is_plain else ""
        yield f"| `{name}` | {default} | {limits} | {setting.help} |"


def _built_ins() -> Iterator[str]:
    yield "# Built-in plugins\n\nA game's settings are its rules options. The others' go in a SPEC."
    for kind, entries in registry().entries.items():
        yield f"## {TITLES.get(kind, plural(kind).capitalize())}"
        classes = (entry.cls for entry in entries if entry.package == "evenhand")
        for cls in sorted(classes, key=lambda cls: cls.name):
            game = f", for {cls.game}" if getattr(cls, "game", None) else ""
            yield f"### {cls.name}{game}\n\n{first_paragraph(cls)}"
            if declared(cls):
                yield "\n".join(_settings(cls))


def _api() -> Iterator[str]:
    yield "# The Python API\n\nEach of these is imported from `evenhand`."
    bases = "object, BaseException, BaseModel, Generic, Record, tuple"
    options = f":members:\n:imported-members:\n:undoc-members:\n:inherited-members: {bases}"
    yield f"```{{eval-rst}}\n.. automodule:: evenhand\n{textwrap.indent(options, '   ')}\n```"
    for name in evenhand.__all__:
        if isinstance(module := getattr(evenhand, name), type(evenhand)):
            directive = f".. automodule:: {module.__name__}\n   :members:\n   :no-index:"
            yield f"## {name}\n\n```{{eval-rst}}\n{directive}\n```"


def setup(sphinx: Sphinx) -> None:
    sphinx.add_lexer("csv", TextLexer)
    FOLDER.mkdir(exist_ok=True)
    for name, page in {"options": _options, "built-ins": _built_ins, "api": _api}.items():
        (FOLDER / f"{name}.md").write_text("\n\n".join(page()) + "\n", encoding="utf-8")
