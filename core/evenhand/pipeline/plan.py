"""plan.json: what a study's jobs are, and which results each needs."""

from typing import NamedTuple

from pydantic import BaseModel, JsonValue

from evenhand.protocol.summary import Point
from evenhand.protocol.tasks import Step

CACHE_VERSION = 4
PACES: dict[str, dict[str, float]] = {}
"""What this process knows of outside engines' speeds, by their versions."""


class Unit(NamedTuple):
    """The least that a job can take on: a task, or one share of a round."""

    key: str
    share: int
    shares: int
    setting: int
    repeat: int

    @property
    def name(self) -> str:
        """Its result's name in the store."""
        return unit_name(self.key, self.share, self.shares)


def unit_name(key: str, share: int, shares: int) -> str:
    return f"{key}.{share}.{shares}"


class Batch(BaseModel):
    """One job."""

    step: Step
    depth: int
    """How long a chain of batches it waits for."""
    units: list[Unit]
    needs: list[str] = []
    seconds: float = 0.0
    """A guess."""


class Setting(BaseModel):
    point: Point
    study: dict[str, JsonValue]
    """As the user wrote it, but with the sweep applied."""
    design: str | None
    """The name of the design's copy in the cache."""
    keys: list[list[str]]
    """Of each run's tasks. Jobs do not work them out again: a bot may have written to its files."""


class Plan(BaseModel):
    format_version: int = CACHE_VERSION
    name: str
    study: dict[str, JsonValue]
    sweep: list[str]
    runs: int
    settings: list[Setting]
    owned: list[str]
    """The result files."""
    versions: dict[str, str]
    report: str
    """A digest of the code that makes the pages."""
    batches: dict[str, Batch]
    paces: dict[str, dict[str, float]] = {}
    stamp: str = ""
    """It changes whenever the results must be written again."""
