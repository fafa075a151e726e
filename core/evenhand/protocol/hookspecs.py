# mypy: disable-error-code="empty-body"
"""The hooks. A plugin is a module named by an entry point in the group `evenhand`."""

from collections.abc import Iterable

import pluggy

from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer
from evenhand.protocol.study_kind import StudyKind

hookspec = pluggy.HookspecMarker("evenhand")
hookimpl = pluggy.HookimplMarker("evenhand")


@hookspec
def evenhand_games() -> Iterable[type[Game]]:
    """The plugin's games."""


@hookspec
def evenhand_bots() -> Iterable[type[Bot]]:
    """The plugin's bots. Each names its `game`, or plays all."""


@hookspec
def evenhand_objectives() -> Iterable[type[Objective]]:
    """The plugin's objectives. Each names its `game`, or serves all."""


@hookspec
def evenhand_optimizers() -> Iterable[type[Optimizer]]:
    """The plugin's optimisers."""


@hookspec
def evenhand_studies() -> Iterable[type[StudyKind]]:
    """The plugin's kinds of study. Each names its `game`, or serves all."""
