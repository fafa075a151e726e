"""Its keys: those of a metagame study, and those that say what may change."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import field_validator

from evenhand.kinds.balance.settings import FixKeys
from evenhand.kinds.metagame.objectives import OBJECTIVES, FieldObjective
from evenhand.kinds.metagame.settings import ChoiceKeys
from evenhand.loading.plugins import find_class
from evenhand.pipeline.schema import named

USUAL_EDITS = 5
USUAL_OBJECTIVES: dict[str, dict[str, float]] = {
    "top_win_rate": {"at_most": 0.56},
    "viable_choices": {"at_least": 3},
    "must_have_win_rate": {"at_most": 0.6},
    "edits": {"at_most": USUAL_EDITS},
}


def _reads_field(name: str, game: str, folder: Path) -> bool:
    """Not if the game's own file, or a plugin, has an objective of that name."""
    if all(name != objective.name for objective in OBJECTIVES):
        return False
    blank = object.__new__(find_class("game", game, folder=folder))
    return issubclass(find_class("objective", name, blank, folder), FieldObjective)


def reads_metagame(data: Mapping[str, object], folder: Path) -> bool:
    """Whether a balance study, as it was written, is one of these."""
    if any(data.get(key) for key in ("metagame", "pick", "decks")):
        return True
    aims, game = named(data.get("objectives")), data.get("game")
    specs = [
        str(keys.get("objective") or label if isinstance(keys, dict) else label)
        for label, keys in (aims.items() if isinstance(aims, dict) else ())
    ]
    return isinstance(game, str) and any(
        _reads_field(s.partition(":")[0], game, folder) for s in specs
    )


class MetagameBalanceStudy(FixKeys, ChoiceKeys):
    metagame: bool = True

    @field_validator("metagame")
    @classmethod
    def _cannot_be_off(cls, value: bool) -> bool:
        if not value:
            raise ValueError("The other keys need a metagame, so remove this one")
        return value

    @classmethod
    def spelled_out(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        return data | {key: named(data[key]) for key in ("objectives", "tune") if data.get(key)}
