"""Which checks a game and its bots get, and running them."""

import sys
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.verified import note_verified, users_files
from evenhand.errors import InputError
from evenhand.loading.decks import with_decks, with_pool
from evenhand.loading.plugins import load_bot, load_game, why_cannot_play
from evenhand.loading.registry import registry
from evenhand.outside.game import EngineGame
from evenhand.pipeline.sources import CORE
from evenhand.protocol.bot import Bot
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.design import Design
from evenhand.protocol.game import (
    DeckGame,
    Game,
    NarratedGame,
    SecretGame,
    no_steps,
    no_trials,
    pool_of,
    state_class,
)
from evenhand.protocol.kernels import can_compile, is_kernel
from evenhand.protocol.pool import Deck
from evenhand.protocol.rules import overrides
from evenhand.protocol.search_bot import SearchBot
from evenhand.protocol.specs import format_spec
from evenhand.testing import bot_checks, engine_checks, game_checks, outcome_checks, secret_checks
from evenhand.testing.game_checks import Failure, Trial
from evenhand.testing.hangs import Hangs

GAMES, ACTIONS = 20, 2000


def default_games(game: Game) -> int:
    """Most checks run uncompiled, so long games get fewer."""
    return max(2, min(GAMES, ACTIONS // game.usual_length))


def _bots(game: Game) -> list[str]:
    classes = [cls for cls in registry().ready_bots(game.name) if not why_cannot_play(cls, game)]
    if game._evenhand_foreign:  # one search shows that its copies work, and each is slow there
        classes = [c for c in classes if c.name == game.search_bot or not issubclass(c, SearchBot)]
    beside = vars(sys.modules[type(game).__module__]).values()  # as in a game's own file
    classes += [
        v
        for v in beside
        if isinstance(v, type)
        and issubclass(v, Bot)
        and v.__module__ == type(game).__module__
        and v not in classes
    ]
    return [format_spec(cls.name, cls.quick) for cls in classes]


def _any_decks(trial: Trial) -> None:
    """The rules must hold for whatever the pool allows, and not only for the stock deck."""
    space, rng = DeckSpace(pool_of(with_pool(trial.game))), np.random.default_rng(abs(trial.seed))
    for number in range(trial.games):
        decks = [Deck("", tuple(deck)) for deck in space.random(trial.game.players, rng).tolist()]
        game_checks.legal_actions(Trial(with_decks(trial.game, decks), 1, trial.seed + number))


def checks(
    game: Game, bots: Sequence[str | Bot] | None, games: int, seed: int
) -> dict[str, Callable[[], None]]:
    """By name. By default every installed bot that plays the game is checked."""
    trial = Trial(game, games, seed)
    if not isinstance(game, EngineGame):
        hangs = Hangs(game)
        return {name: partial(hangs.run, check) for name, check in _of_rules(trial, bots).items()}
    # An engine has a time limit of its own.
    found = engine_checks.of_engine(trial) | ({} if no_steps(game) else _of_rules(trial, bots))
    return engine_checks.until_it_fails(found)


def _of_rules(trial: Trial, bots: Sequence[str | Bot] | None) -> dict[str, Callable[[], None]]:
    game = trial.game
    found = {
        "legal actions": game_checks.legal_actions,
        "termination": game_checks.termination,
        "determinism": game_checks.determinism,
        "replay": game_checks.replays,
    }
    if not no_trials(game):
        found["hidden information"] = game_checks.hidden_information
    if overrides(type(game), "redeal") or isinstance(game, SecretGame):
        found["secret moves"] = secret_checks.secret_moves
    if isinstance(game, NarratedGame):  # any other is told by its observations alone
        found["outcomes"] = outcome_checks.outcomes
    if isinstance(game, DeckGame):
        found["decks"] = _any_decks
    if isinstance(game.design, Design) and type(game.design).describe is not Design.describe:
        found["design"] = game_checks.design
    if overrides(type(game), "draw"):
        found["pictures"] = game_checks.pictures
    if is_kernel(type(game)) and can_compile():
        found["compiled against uncompiled"] = game_checks.compiled_play
    named: dict[str, Callable[[], None]] = {
        name: partial(check, trial) for name, check in found.items()
    }
    for spec in _bots(game) if bots is None else bots:
        bot = load_bot(spec, game)
        exempt = " (declares that it peeks)" if bot.peeks else ""
        named[f"bot {bot}{exempt}"] = partial(bot_checks.fair_play, trial, bot)
    return named


def lift_index_checks(game: Game, bots: Sequence[str] | None) -> bool:
    """For a game and its bots, which have passed. False if none of it is ever checked."""
    own = users_files(type(game), state_class(game)) if is_kernel(type(game)) else set()
    if own and can_compile():
        note_verified(own)
        for spec in bots or ():
            note_verified(users_files(type(load_bot(spec, game))) - own)
    return bool(own and can_compile())


def problem_in(check: Callable[[], None]) -> str | None:
    """What is wrong, in one message, or None if the check passes."""
    try:
        check()
    except (Failure, InputError) as failure:
        return str(failure)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if CORE not in Path(frame.filename).parents] or frames
        return f"{theirs[-1].filename}, line {theirs[-1].lineno}: {type(error).__name__}: {error}"
    return None


def conformance(
    game: str | type[Game] | Game,
    bots: Sequence[str | Bot] | None = None,
    games: int = GAMES,
    seed: int = 1,
) -> Any:
    """A pytest test, with one case per check. Assign it to a name that starts with `test_`."""
    import pytest

    found = checks(game if isinstance(game, Game) else load_game(game), bots, games, seed)

    @pytest.mark.parametrize("check", found)
    def test(check: str) -> None:
        found[check]()

    return test
