"""Any game as a PettingZoo environment. Only `aec` needs PettingZoo, and it is loaded on demand."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from evenhand.errors import InputError
from evenhand.loading.plugins import load_game
from evenhand.protocol.game import Game
from evenhand.protocol.moves import MAX_MOVES

if TYPE_CHECKING:
    from evenhand.zoo.aec import Environment


def environment(
    game: str | type[Game] | Game,
    *,
    actions: int = MAX_MOVES,
    render_mode: Literal["ansi", "human"] | None = None,
) -> "Environment":
    """A PettingZoo AEC environment. `actions` is the size of its action space."""
    if find_spec("pettingzoo") is None:
        fix = 'Install Evenhand with its extra: pip install "evenhand[pettingzoo]".'
        raise InputError("an environment needs PettingZoo, which is not installed", fix)
    from evenhand.zoo.aec import Environment

    return Environment(game if isinstance(game, Game) else load_game(game), actions, render_mode)
