"""How long a cluster's job asks for, and whether it is tried again."""

import logging
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

START_MINUTES = 10  # to load and compile, on a slow node with a cold file system
MARGIN = 4  # over the plan's guess, and of each attempt over the last
CUT_OFF = "A process ended in the middle of its job. It was stopped, or a game or bot crashed it.\n"
"""A job's log. Any other text there is a failure that would only happen again."""


class Resource(Protocol):
    @property
    def value(self) -> int | str | None: ...

    def is_evaluable(self) -> bool: ...


class ResourceSettings(Protocol):
    default_resources: Mapping[str, Resource] | None


class ExecutionSettings(Protocol):
    retries: int


class Settings(Protocol):
    """As much of Snakemake's workflow as is read here."""

    resource_settings: ResourceSettings
    execution_settings: ExecutionSettings | None
    """There are none until the Snakefile has been read, nor for a mere listing of its jobs."""


class Allocations:
    """The default resource `runtime` is the limit. No job asks for more, nor does any group."""

    def __init__(self, workflow: Settings) -> None:
        self._workflow = workflow
        given = (workflow.resource_settings.default_resources or {}).get("runtime")
        self.left_to_user = given is not None and given.is_evaluable()
        """The user has a formula of their own."""
        value = None if given is None or self.left_to_user else given.value
        self._limit = value if isinstance(value, int) and value > 0 else None

    def can_share(self, jobs: int) -> bool:
        """Whether so many fit in one allocation. Snakemake adds up their whole minutes."""
        return self._limit is None or jobs <= self._limit

    def minutes(self, seconds: float, attempt: int, sharing: int = 1) -> int | None:
        """For a job that is guessed to take `seconds`. None leaves it to the scheduler.

        The last attempt asks for all that it may, so a bad guess never fails a study.
        """
        most = self._limit and self._limit // sharing
        execution = self._workflow.execution_settings
        if execution and attempt > execution.retries and (most or attempt == 1):
            return most
        wanted: int = (START_MINUTES + math.ceil(MARGIN * seconds / 60)) * MARGIN ** (attempt - 1)
        return min(wanted, most or wanted)

    def filter(self, record: logging.LogRecord) -> bool:
        """For Snakemake's logger, which hears of a failed job before the scheduler does.

        Snakemake would retry any failure. After one that a job has explained, the run is lost.
        """
        logs = map(Path, getattr(record, "log", ()) if record.levelno >= logging.ERROR else ())
        if self._workflow.execution_settings and any(map(_explains, logs)):
            self._workflow.execution_settings.retries = 0
        return True


def _explains(log: Path) -> bool:
    """The scheduler's own log of the job is listed too, and is never empty."""
    ours = log.parent.parts[-2:] == (".evenhand", "logs")
    return ours and log.is_file() and log.read_text("utf-8", "replace") not in ("", CUT_OFF)
