"""What an outside engine must do, beside all that any game must."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.loading.plugins import load_bot, variant
from evenhand.outside.engine import EngineFailure
from evenhand.outside.game import EngineGame
from evenhand.outside.pace import played_afresh
from evenhand.outside.seeding import check_seeding
from evenhand.protocol.game import Game, plainest_bot
from evenhand.protocol.match import Match
from evenhand.protocol.records import Array
from evenhand.testing.game_checks import Trial, require

Checks = dict[str, Callable[[], None]]
MORE = 5  # times the games, to see a change that shows only now and then


def _table(game: Game) -> EngineGame:
    table = table_for(game)
    assert isinstance(table, EngineGame)
    return table


def _played(trial: Trial, game: Game, match: Match, times: int = 1) -> Array:
    return played_afresh(_table(game), match, trial.seed, 0, times * trial.games)


def _usual(game: EngineGame) -> Match:
    whole = "games" in game._manifest.offers
    return Match([load_bot(game.default_bot if whole else plainest_bot(game), game)])


def answers(trial: Trial) -> None:
    table = _table(trial.game)
    for match in [_usual(table), *(Match([load_bot(b, table)]) for b in table._manifest.bots[1:])]:
        _played(trial, table, match)


def seeds(trial: Trial) -> None:
    table = _table(trial.game)
    check_seeding(table, partial(played_afresh, table), trial.seed)


def reads_design(trial: Trial) -> None:
    """An engine that loads the file for itself would make every fix seem useless."""
    table = _table(trial.game)
    design, match, rng = table.design, _usual(table), np.random.default_rng(abs(trial.seed))
    ends = np.array([(cell.low, cell.high) for cell in design.cells()])
    own, side = _played(trial, table, match, MORE), rng.integers(2, size=len(ends))
    others = (design.with_values(ends[np.arange(len(ends)), each]) for each in (side, 1 - side))
    require(
        any((own != _played(trial, variant(table, d, {}), match, MORE)).any() for d in others),
        "No result changed when all that may change in the design did. Have the engine play the"
        " `design` of each request, and not the file or an earlier request's.",
    )


def takes_gifts(trial: Trial) -> None:
    table = _table(trial.game)
    own = _played(trial, table, match := _usual(table), MORE)
    given = (replace(match, part=part) for part in range(len(table.parts)))
    require(
        any((own != _played(trial, table, each, MORE)).any() for each in given),
        "No gift changed a result. Have each seat start with its `gifts`, or do not offer them.",
    )


def of_engine(trial: Trial) -> Checks:
    game = _table(trial.game)
    found = {"the engine answers": answers}
    if game._manifest.seeded:
        found["it follows its seeds"] = seeds
        if game.design and game.design.cells():
            found["it plays the design that it is sent"] = reads_design
        if game.parts:
            found["it hands out gifts"] = takes_gifts
    return {name: partial(check, trial) for name, check in found.items()}


def until_it_fails(checks: Checks) -> Checks:
    """An engine that has failed once would only say the same again, perhaps after a long wait."""
    failures: list[EngineFailure] = []

    def run(check: Callable[[], None]) -> None:
        require(not failures, "Not tried, as the engine has failed.")
        try:
            check()
        except EngineFailure as failure:
            failures.append(failure)
            raise

    return {name: partial(run, check) for name, check in checks.items()}
