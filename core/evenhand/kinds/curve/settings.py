"""The keys of a curve study."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from evenhand.kinds.balance.plausible import USUAL_SHARE
from evenhand.pipeline.schema import Bounds, Games, Study, Whole


def _share(value: object) -> object:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip().removesuffix("%")) / 100
    return value


Rate = Annotated[float, BeforeValidator(_share), Field(ge=0, le=1)]


class CurveStudy(Study):
    option: str = "level"
    """The rules option that picks the level."""
    levels: list[str] | None = None
    bot: str | None = None
    games: Games | None = None
    spike: float = Field(default=1.5, gt=1)

    curve: list[Rate] = []
    targets: dict[str, Rate] = {}
    tolerance: Rate = Field(default=0.05, gt=0)
    max_edits: Whole = Field(default=2, ge=0)
    within: float = Field(default=2 * USUAL_SHARE, gt=0)
    bounds: dict[str, Bounds] = {}
    locked: list[str | list[str]] = []
    budget: Games | None = None
