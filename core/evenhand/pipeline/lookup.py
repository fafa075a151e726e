"""Which kind of study a study file asks for, and which keys that kind has."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, about, unknown
from evenhand.loading.plugins import find_class
from evenhand.loading.registry import registry
from evenhand.pipeline.schema import STUDY_VERSION, ParamStudy, Study
from evenhand.protocol.params import declared, opted_in
from evenhand.protocol.study_kind import StudyKind
from evenhand.report.words import listed

AnyKind = type[StudyKind[Any]]


@dataclass(frozen=True)
class Chosen:
    kind: AnyKind
    notice: str = ""
    """Why it is not the game's own, if the game has one of that name."""

    @property
    def settings_type(self) -> type[Study]:
        return opted_in(self.kind, "settings_type", Study) or ParamStudy

    def own_keys(self) -> dict[str, object]:
        """Those beside the keys that every study has, with their defaults."""
        fields = self.settings_type.model_fields
        nested = {
            key: None if field.default_factory else field.default
            for key, field in fields.items()
            if key not in Study.model_fields
        }
        return nested | {key: setting.default for key, setting in declared(self.kind).items()}


def general_kind(name: str) -> AnyKind | None:
    """The kind of this name that serves every game."""
    if any(entry.cls.name == name for entry in registry().available("study")):
        return registry().find("study", name)
    return None


def _in_game_file(game: str, cls: type) -> dict[str, AnyKind]:
    members = vars(sys.modules[cls.__module__]).values() if game.endswith(".py") else ()
    kinds = [v for v in members if isinstance(v, type) and issubclass(v, StudyKind)]
    return {kind.name: kind for kind in kinds if kind is not StudyKind}


def _named(name: object, game: object, folder: Path) -> AnyKind:
    game_name, own = None, {}
    if isinstance(game, str):
        with about("game"):
            cls = find_class("game", game, folder=folder)
        game_name, own = cls.name, _in_game_file(game, cls)
    installed = {entry.cls.name for entry in registry().available("study", game_name)}
    with about("kind"):
        if not isinstance(name, str) or not (name.endswith(".py") or name in {*own, *installed}):
            raise unknown("kind", name, {*own, *installed})
        if name.endswith(".py"):
            return find_class("study", name, folder=folder)
        return own.get(name) or registry().find("study", name, game_name)


def chosen_kind(data: object, folder: Path) -> Chosen:
    if not isinstance(data, dict):
        raise InputError("is not a study", "Write at least the lines `kind: ...` and `game: ...`.")
    if data.get("format_version", STUDY_VERSION) != STUDY_VERSION:
        with about("format_version"):
            raise InputError(f"this release reads version {STUDY_VERSION}", "Upgrade Evenhand.")
    if data.get("kind") is None:
        names = sorted(entry.cls.name for entry in registry().available("study"))
        raise InputError("the key 'kind' is missing", f"Add it, as one of: {', '.join(names)}.")
    kind = _named(data["kind"], data.get("game"), folder)
    declined = [key for key in kind.declines if key in data]
    if declined and (general := general_kind(kind.name)):
        notice = (
            f"This is the general {kind.name} study, because the game's own has no key"
            f" '{declined[0]}'. Remove {listed(declined)} to get the game's own."
        )
        return Chosen(general._evenhand_form_for(data, folder), notice)
    return Chosen(kind._evenhand_form_for(data, folder))
