"""`verify` finds pictures and announcements that give hidden cards away."""

import pytest

from evenhand import Picture, load_game
from evenhand.testing import game_checks
from evenhand_plugins.classics.kuhn_poker import KuhnPoker


class ShowsBothCards(KuhnPoker):
    def draw(self, state, seat, picked=()):
        picture = Picture(100, 100)
        picture.rect(0, 0, 50, 50, tip=str(state.cards))
        return picture


class LetsAnyoneBet(KuhnPoker):
    def draw(self, state, seat, picked=()):
        picture = Picture(100, 100)
        picture.button("Bet", action=1)
        return picture


class CallsOutItsCard(KuhnPoker):
    def announce(self, state, action, seat):
        return f"bids with {state.cards[self.turn(state)]}"


@pytest.mark.parametrize(
    ("game", "check", "words"),
    [
        (ShowsBothCards, game_checks.pictures, "picture for seat . changed with a redeal"),
        (LetsAnyoneBet, game_checks.pictures, "which it may not do"),
        (CallsOutItsCard, game_checks.hidden_information, "hears of action 1 changed"),
    ],
)
def test_a_view_that_leaks_is_found(game, check, words):
    with pytest.raises(game_checks.Failure, match=words):
        check(game_checks.Trial(load_game(game), 50, 1))
