"""The game `open_spiel`. Its chance is drawn from our streams, so games are seeded and replay."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import JsonValue

from evenhand.errors import unknown
from evenhand.outside.libraries import (
    LibraryGame,
    LibraryState,
    Members,
    check_size,
    library,
    refusal,
    usual_length,
    version_file,
)
from evenhand.protocol.game import Game, SecretGame
from evenhand.protocol.hookspecs import hookimpl
from evenhand.protocol.outcomes import ForScore, Teams
from evenhand.protocol.params import param
from evenhand.protocol.rules import OVER
from evenhand.protocol.streams import Stream

if TYPE_CHECKING:
    import pyspiel
    from pyspiel import Game as Loaded
else:
    Loaded = object  # a game's annotations are read as it loads

MOST_ACTIONS = 20_000
_NO_REDEAL = (
    "cannot draw afresh what a seat does not see, so a bot that tries moves would see it",
    "Use the bot random, or one of your own.",
)


class SpielState(LibraryState):
    raw: "pyspiel.State"
    chosen: tuple[int, ...] = ()
    """Moves that are made at once are gathered here, seat by seat."""

    def __deepcopy__(self, memo: object) -> "SpielState":
        twin = SpielState()
        twin.raw, twin.chosen = self.raw.clone(), self.chosen
        return twin

    def data(self) -> dict[str, JsonValue]:
        raw, kind = self.raw, self.raw.get_game().get_type()
        if kind.provides_observation_tensor:
            return {"board": raw.observation_tensor(0), "chosen": list(self.chosen)}
        return {"board": list(str(raw).encode()), "chosen": list(self.chosen)}


def _settle(state: SpielState, rng: Stream) -> None:
    """Play on to the next decision."""
    raw = state.raw
    while True:
        if raw.is_chance_node():
            left = rng.uniform()
            for outcome, odds in raw.chance_outcomes():  # noqa: B007  (the last takes any rounding)
                if (left := left - odds) < 0:
                    break
            raw.apply_action(outcome)
        elif not raw.is_simultaneous_node():
            return
        elif len(state.chosen) == raw.num_players():
            raw.apply_actions(list(state.chosen))
            state.chosen = ()
        elif raw.legal_actions(len(state.chosen)):
            return
        else:
            state.chosen += (0,)  # a seat that is out of it


class OpenSpiel(LibraryGame[SpielState]):
    """Any game of OpenSpiel's, by its `name`."""

    name = "open_spiel"
    _evenhand_name_option = param("tic_tac_toe", help="as in connect_four or go(board_size=9)")
    _spiel: ClassVar["Loaded"]
    state = SpielState
    effort = 2.0

    @classmethod
    def _class_for(cls, options: Mapping[str, object]) -> type:
        return _class_for(str(options["name"]))

    def setup(self, state: SpielState, chance: Any) -> None:
        state.raw = self._spiel.new_initial_state()
        _settle(state, chance.luck)

    def turn(self, state: SpielState) -> int:
        if state.raw.is_simultaneous_node():
            return len(state.chosen)
        return OVER if state.raw.is_terminal() else state.raw.current_player()

    def legal(self, state: SpielState, moves: list[int]) -> None:
        moves += state.raw.legal_actions(self.turn(state))
        check_size(self._title, 0, len(moves))

    def apply(self, state: SpielState, action: int, chance: Any) -> None:
        if state.raw.is_simultaneous_node():
            state.chosen += (action,)
        else:
            state.raw.apply_action(action)
        _settle(state, chance.luck)

    def score(self, state: SpielState, seat: int) -> float:
        return state.raw.player_return(seat)

    def kind_of(self, state: SpielState, action: int) -> int:
        return -1

    def say(self, state: SpielState, action: int) -> str:
        return state.raw.action_to_string(self.turn(state), action)

    def show(self, state: SpielState) -> str:
        return str(state.raw).rstrip()

    def _seen(self, state: SpielState, seat: int) -> str:
        if self._spiel.get_type().provides_observation_string:
            return state.raw.observation_string(seat)
        return state.raw.information_state_string(seat)


class _AtOnce(OpenSpiel, SecretGame[SpielState]):
    """Nothing is hidden but the moves that others have chosen in the round in hand."""

    def secret(self, state: SpielState, action: int, seat: int) -> bool:
        raw = state.raw
        later = range(len(state.chosen) + 1, self.players)
        return raw.is_simultaneous_node() and any(map(raw.legal_actions, later))

    def observe(self, state: SpielState, seat: int) -> JsonValue:
        return {"game": self._seen(state, seat), "your move": list(state.chosen[seat : seat + 1])}

    def redeal(self, state: SpielState, seat: int, rng: Stream) -> None:
        state.chosen = tuple(
            move if other == seat else rng.choice(state.raw.legal_actions(other) or [move])
            for other, move in enumerate(state.chosen)
        )


class _Hidden(OpenSpiel):
    _evenhand_no_trials = _NO_REDEAL

    def observe(self, state: SpielState, seat: int) -> JsonValue:
        return self._seen(state, seat)

    def _evenhand_secret(self, state: SpielState, action: int, seat: int) -> bool:
        return True


def _loaded(name: str) -> "pyspiel.Game":
    spiel = library("pyspiel", "open_spiel")
    kinds = {kind.short_name: kind for kind in spiel.registered_games()}
    short, bracket, _ = name.partition("(")
    if short not in kinds:
        raise unknown("game of OpenSpiel's", short, kinds)
    if not (bracket or kinds[short].default_loadable):
        options = ", ".join(kinds[short].parameter_specification)
        raise refusal(name, "it needs parameters", f"Write {short}(key=value), with: {options}.")
    try:
        return spiel.load_game(name)
    except (spiel.SpielError, LookupError, ValueError) as error:
        reason = str(error).strip().splitlines()[-1][:300].rstrip(".")
        raise refusal(name, reason, "Write it as name(key=value,key=value).") from None


def _reason_against(game: "pyspiel.Game") -> str:
    kind = game.get_type()
    if kind.dynamics == kind.Dynamics.MEAN_FIELD:
        return "it is a mean-field game, with a crowd in place of seats"
    if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
        return "it rolls its own dice, so a game cannot be seeded or replayed"
    if not game.num_distinct_actions():
        return "its moves are not numbers"
    return ""


def _base(game: "pyspiel.Game") -> type[OpenSpiel]:
    kind = game.get_type()
    if kind.information == kind.Information.IMPERFECT_INFORMATION:
        return _Hidden
    at_once = kind.dynamics == kind.Dynamics.SIMULTANEOUS and game.num_players() > 1
    return _AtOnce if at_once else OpenSpiel


@cache
def _class_for(name: str) -> type[OpenSpiel]:
    game = _loaded(name)
    if reason := _reason_against(game):
        raise refusal(name, reason)
    kind, players = game.get_type(), game.num_players()
    check_size(name, players, 0)
    members: Members = {
        "name": OpenSpiel.name,
        "__doc__": f"OpenSpiel's {kind.long_name}.",
        "__module__": __name__,
        "_chosen": True,
        "_title": name,
        "_spiel": game,
        "_files": [version_file("open_spiel")],
        "players": players,
        "max_actions": MOST_ACTIONS,
    }
    together = players == 1 or kind.utility == kind.Utility.IDENTICAL
    if together and game.min_utility() < game.max_utility():
        members["teams"] = Teams(range(players))
        members["scoring"] = ForScore(game.min_utility(), game.max_utility())
    cls: type[OpenSpiel] = type(OpenSpiel.__name__, (_base(game),), members)
    cls.usual_length = usual_length(cls())
    return cls


@hookimpl
def evenhand_games() -> Sequence[type[Game]]:
    return [OpenSpiel]
