"""The game protocol: what a plugin writes once to get every bot, study and report."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from evenhand.errors import InputError, located
from evenhand.protocol.deck_space import DeckSpace, items_in
from evenhand.protocol.design import Design
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.outcomes import declared_teams, stakes_of
from evenhand.protocol.pictures import Picture
from evenhand.protocol.pool import Deck, Pool, check_pool
from evenhand.protocol.presentation import Guide, Presentation
from evenhand.protocol.records import Array, Record, class_of
from evenhand.protocol.rules import Rules, State, overrides
from evenhand.protocol.streams import MAX_SEATS
from evenhand.protocol.study_defaults import StudyDefaults

LEARNED = "learned"
NEAR_TARGET = 0.03  # how far a co-operative game's win rate may be from the one that it names


class Game(Rules[State], Presentation[State], StudyDefaults):
    """Write `setup`, `turn`, `legal`, `apply` and `score`; the rest is optional.

    An instance is one table: rules options, declared with `param`, and a design. It never
    changes during play. All that does is in the state. Actions are whole numbers.
    """


class RankedGame(Game[State]):
    """A game in which the order of the seats is not that of their scores."""

    def place(self, state: State, seat: int) -> float:
        """Lower is better, and equal places are shared. Only the order counts."""
        raise NotImplementedError

    def _evenhand_standing(self, state: State, seat: int) -> float:
        return -float(self.place(state, seat))


class SecretGame(Game[State]):
    """A game with hidden information that says which of its moves are secret."""

    def secret(self, state: State, action: int, seat: int) -> bool:
        """Whether another seat may not know this action, which is about to be applied."""
        raise NotImplementedError

    def announce(self, state: State, action: int, seat: int) -> str:
        """By default all of `say`, or nothing for a secret action."""
        return "" if self.secret(state, action, seat) else self.say(state, action)

    def _evenhand_secret(self, state: State, action: int, seat: int) -> bool:
        return bool(self.secret(state, action, seat))


class NarratedGame(Game[State]):
    """A game that explains itself to people. Write any of these three; none is compiled."""

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        """What came of an action, in sentences: all that `seat` may know, or all for `NOBODY`."""
        return ""

    def frames(self, state: State, action: int, chance: Any, seat: int) -> Iterable[Picture]:
        """Pictures of an action under way, which are shown in turn over the top of the board.

        `state` is a copy from before the action, and `chance` gives what it gave in the game.
        """
        return ()

    def guide(self) -> Guide | None:
        """The goal, rules and keywords of this table."""
        return None


class FeaturedGame(Game[State]):
    """A game that tells the learner what its author knows to matter."""

    def features(self, state: State, seat: int, out: Array) -> None:
        """Set up to 32 numbers in `out` that say how things stand for a seat, at any scale."""
        raise NotImplementedError

    def _evenhand_features(self, state: State, seat: int, out: Array) -> None:
        self.features(state, seat, out)


class DeckGame(Game[State]):
    """A game to which each seat brings a faction, a deck or a team of its own choosing."""

    def pool(self) -> Pool:
        """What there is to choose from, and the limits. Called after `prepare`; not compiled."""
        raise NotImplementedError

    def bring(self, decks: Sequence[Sequence[int]]) -> None:
        """Set fields from each seat's items, by number and once for each copy. Not compiled."""
        raise NotImplementedError

    def pool_design(self) -> Design | None:
        """The design to play when players choose, if it has other cards or cells than usual."""
        return self.design


def pool_of(game: DeckGame) -> Pool:
    with located(getattr(class_of(game), "_file", None)):
        return check_pool(game.pool())


def seat_decks(game: DeckGame, decks: Sequence[Deck]) -> None:
    game.bring([items_in(deck.copies) for deck in decks])
    vars(game)["_evenhand_decks"] = tuple(decks)


def check_class(game: type[Game]) -> None:
    """Refuse a game that lacks a required piece, before it fails in the middle of play."""
    required = ["turn", "legal", "apply", "score"]
    if issubclass(game, RankedGame):
        required.append("place")
    if issubclass(game, SecretGame):
        required.append("secret")
    if issubclass(game, FeaturedGame):
        required.append("features")
    if issubclass(game, DeckGame):
        required += ["pool", "bring"]
    missing = [name for name in required if not overrides(game, name)]
    if not hasattr(game, "state"):
        missing.append("state")
    if missing:
        raise InputError(f"the game {game.name} has no {missing[0]}", "Add it to the class.")
    for name in ("streams", "actions", "metrics", "parts"):
        if isinstance(text := getattr(game, name), str):
            raise InputError(f"{name} of {game.name} is one string", f'Write ("{text}",).')
    if is_kernel(game) and not (isinstance(game.state, type) and issubclass(game.state, Record)):
        cause = f"the game {game.name} is marked @kernel, but its state is not a Record"
        raise InputError(cause, "Make it one, or remove @kernel.")


def state_class(game: Game) -> type:
    """Of a compiled game, whose `state` is a `Record` class."""
    return cast(type, type(game).state)


def seated(game: Game, design: Design | None) -> Game:
    """The game, prepared for play with a design."""
    game.design = design
    game._evenhand_take_design()
    game.prepare()
    if not 1 <= game.players <= MAX_SEATS:
        raise InputError(f"{game.players} players cannot be seated", f"Use 1 to {MAX_SEATS}.")
    if isinstance(game, DeckGame):
        game.bring([items_in(DeckSpace(pool_of(game)).usual())] * game.players)
    fix_outcome(game)
    return game


def fix_outcome(game: Game) -> None:
    """Note how it ends, now that `prepare` or a decorator can no longer change that."""
    game._evenhand_stakes = stakes_of(game)
    cls = class_of(game)
    cls._evenhand_names_winner = overrides(cls, "winner")  # type: ignore[attr-defined]
    if "winner" in vars(game):
        vars(game)["_evenhand_names_winner"] = callable(vars(game)["winner"])


def usual_bot(game: Game) -> str:
    """The one that studies use unless they are told another: its own, or else a learned one."""
    names_one = any("default_bot" in vars(each) for each in (game, *_own_classes(game)))
    return game.default_bot if names_one or why_not_learnable(game) else LEARNED


def plainest_bot(game: Game) -> str:
    """Random play, where the game allows that."""
    return game.default_bot if no_steps(game) else Game.default_bot


def _own_classes(game: Game) -> list[type]:
    return [cls for cls in class_of(game).__mro__ if cls is not StudyDefaults]


def _lack(game: Game, words: tuple[str, str] | None) -> InputError | None:
    file = getattr(class_of(game), "_file", None)
    return InputError(f"{game.name} {words[0]}", words[1], file) if words else None


def no_steps(game: Game) -> InputError | None:
    """Why it cannot be played a move at a time, if it cannot."""
    return _lack(game, game._evenhand_no_steps)


def no_trials(game: Game) -> InputError | None:
    """Why no bot may try moves on copies of its states, if none may."""
    return _lack(game, game._evenhand_no_steps or game._evenhand_no_trials)


def why_not_learnable(game: Game) -> str:
    """Without `redeal`, a bot that tries moves on the state would see what its seat cannot."""
    cls = class_of(game)
    if error := no_trials(game):
        return error.cause
    if overrides(cls, "observe") and not overrides(cls, "redeal"):
        return f"{game.name} has observe() but no redeal(), so a learner might see what is hidden"
    return ""


def usual_objectives(game: Game) -> dict[str, dict[str, Any]]:
    """Its `default_objectives`. A co-operative game that has none aims for its win rate."""
    teams = declared_teams(game)
    if teams and len(teams.sides) == 1 and game.default_objectives is Game.default_objectives:
        return {"target_win_rate": {"at_most": NEAR_TARGET} if teams.fair else {}}
    return game.default_objectives
