"""game.yaml: what an engine is, what it offers, and what may change in its design."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from evenhand.errors import InputError, about
from evenhand.pipeline.schema import Model, Whole, named, validated
from evenhand.protocol.streams import MAX_SEATS
from evenhand.sheets.yaml_file import YamlFile

MANIFEST_VERSION = 1
REQUEST, RESULTS, BUILD = "{request}", "{results}", "{build}"
Offer = Literal["games", "steps", "copies", "views", "redeals", "gifts"]
Value = bool | int | float | str
Command = Annotated[list[str], Field(min_length=1)]
_NEEDS: dict[Offer, Offer] = {"copies": "steps", "views": "steps", "redeals": "views"}
_NAME = re.compile(r"[^\W\d_][\w-]*")


class Range(Model):
    low: float | None = None
    high: float | None = None
    step: float | None = Field(default=None, ge=0)


class Option(Model):
    default: Value | None = None
    low: float | None = None
    high: float | None = None
    choices: Annotated[list[Value], Field(min_length=1)] | Literal["rows"] | None = None
    help: str = ""


class PoolKeys(Model):
    """Those of `Pool`, with a column of the design in place of each list."""

    names: list[str] | None = None
    size: Whole | tuple[Whole, Whole] = 1
    copies: Whole | str = 1
    classes: str | None = None
    class_limits: dict[str, Whole] = {}
    costs: str | None = None
    budget: float | None = None
    colours: str | None = None
    most_colours: Whole = 1


class Manifest(Model):
    format_version: Whole = MANIFEST_VERSION
    name: str | None = None
    about: str = ""
    command: Command
    build: Command | None = None
    files: list[str] | None = None
    offers: list[Offer] = ["games"]
    timeout: float = Field(default=30, gt=0, le=86_400)
    seeded: bool = True

    players: Whole = Field(default=2, ge=1, le=MAX_SEATS)
    teams: list[list[Whole]] | None = None
    scoring: tuple[float, float] | None = None
    max_actions: Whole = Field(default=10_000, ge=1)
    bots: list[str] = []
    metrics: list[str] = []
    actions: list[str] = []
    rules: dict[str, Option] = {}
    design: str | None = None
    change: dict[str, Range] = {}
    noun: tuple[str, str] | None = None
    pool: PoolKeys | None = None
    objectives: dict[str, dict[str, Value]] = {}

    _names = field_validator("change", "objectives", mode="before")(named)

    @field_validator("command", "build", mode="before")
    @classmethod
    def _words(cls, value: object) -> object:
        """A backslash is part of a Windows path, and escapes nothing."""
        return shlex.split(value.replace("\\", "\\\\")) if isinstance(value, str) else value

    @field_validator("files", "offers", "bots", "metrics", "actions", mode="before")
    @classmethod
    def _one(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("rules", mode="before")
    @classmethod
    def _default_alone(cls, value: object) -> object:
        if not isinstance(value, dict):
            return value
        return {k: v if isinstance(v, dict) else {"default": v} for k, v in value.items()}

    @property
    def by_files(self) -> bool:
        return any(REQUEST in word or RESULTS in word for word in self.command)


def _refuse(key: str, cause: str, fix: str) -> None:
    with about(key):
        raise InputError(cause, fix)


def _check(manifest: Manifest) -> None:
    offers, command = manifest.offers, " ".join(manifest.command)
    if not {"games", "steps"} & set(offers):
        _refuse("offers", "the engine offers neither games nor steps", "Add one.")
    for offer in offers:
        if _NEEDS.get(offer, offer) not in offers:
            _refuse("offers", f"{offer} go with {_NEEDS[offer]}", "Offer both, or neither.")
    if manifest.by_files and not (REQUEST in command and RESULTS in command):
        _refuse("command", "it names only one of its two files", f"Give {REQUEST} and {RESULTS}.")
    if manifest.by_files and "steps" in offers:
        _refuse("offers", "steps need standard input", f"Remove steps, or {REQUEST} and {RESULTS}.")
    for key in ("change", "pool"):
        if getattr(manifest, key) and not manifest.design:
            _refuse(key, "there is no design", "Name the sheet or JSON file as `design`.")
    for key in ("bots", "metrics", "actions"):
        if len(set(names := getattr(manifest, key))) < len(names):
            _refuse(key, "a name is listed twice", "Keep one.")
    for name in manifest.bots:
        if not _NAME.fullmatch(name):
            _refuse("bots", f"'{name}' cannot be a bot's name", "Use letters, digits, _ and -.")


def read_manifest(file: YamlFile) -> Manifest:
    data = file.data
    if not isinstance(data, dict) or "kind" in data:
        fix = "Name the file that has the engine's `command`, such as game.yaml."
        raise InputError("does not describe an engine", fix)
    if str(data.get("format_version", MANIFEST_VERSION)) != str(MANIFEST_VERSION):
        cause = f"this release reads version {MANIFEST_VERSION}"
        _refuse("format_version", cause, "Upgrade Evenhand.")
    manifest = validated(Manifest, data)
    _check(manifest)
    return manifest


def design_file(manifest: Manifest, folder: Path) -> Path | None:
    return folder / manifest.design if manifest.design else None
