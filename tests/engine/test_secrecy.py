"""A bot hears only what its seat may, and `verify` fails a game that tells more."""

import pytest

from evenhand import OVER, Bot, Game, Record, SecretGame, kernel, load_game
from evenhand.engine.compiled_driver import CompiledDriver
from evenhand.engine.notes import noting
from evenhand.engine.runner import driver_for
from evenhand.protocol.match import Match
from evenhand.testing.kit import checks, problem_in
from helpers import play


class Hands(Record):
    first: int = -1
    second: int = -1


@kernel
class Rps(Game):
    """Rock, paper, scissors, which says what is secret only through `redeal`."""

    state = Hands

    def turn(self, state):
        return 0 if state.first < 0 else 1 if state.second < 0 else OVER

    def legal(self, state, moves):
        moves.extend(range(3))

    def apply(self, state, action, chance):
        if state.first < 0:
            state.first = action
        else:
            state.second = action

    def score(self, state, seat):
        return float(state.second >= 0 and (state.first - state.second) % 3 == 1 + seat)

    def observe(self, state, seat):
        return {}

    def redeal(self, state, seat, rng):
        if seat == 1 and state.first >= 0:
            state.first = rng.below(3)


@kernel
class DeclaredRps(Rps, SecretGame):
    def secret(self, state, action, seat):
        return state.first < 0


class LastCard(Rps):
    """The first seat has one card, which it must play face down."""

    streams = ("deal",)

    class state(Hands):
        card: int

    def setup(self, state, chance):
        state.card = chance.deal.below(3)

    def legal(self, state, moves):
        moves.extend([state.card] if state.first < 0 else range(3))

    def redeal(self, state, seat, rng):
        if seat == 1:
            state.card = rng.below(3)
            state.first = state.card if state.first >= 0 else -1


class Hearer(Bot):
    """Beats what it has heard."""

    answer: int

    def hear(self, game, state, seat, action):
        self.answer = (action + 1) % 3

    def choose(self, game, state, moves):
        return self.answer


@kernel
class CompiledHearer(Hearer):
    pass


@pytest.mark.parametrize("bot", [Hearer, CompiledHearer])
@pytest.mark.parametrize("cls", [Rps, DeclaredRps, LastCard])
def test_a_secret_move_is_not_heard(cls, bot):
    played = play(load_game(cls), "random", bot(), games=900, rotate=False)
    assert played.wins[:, 1].mean() == pytest.approx(1 / 3, abs=0.07)


@pytest.mark.parametrize(("cls", "warned"), [(Rps, True), (DeclaredRps, False)])
def test_moves_that_are_only_inferred_to_be_secret_get_a_warning(cls, warned):
    with noting() as notes:
        play(load_game(cls), Hearer(), games=2, compiled=False)
    assert any("did not hear some moves" in text for text in notes.misfits.warnings()) == warned


def test_a_game_that_names_its_secrets_stays_compiled():
    match = Match([CompiledHearer()])
    assert driver_for(load_game(DeclaredRps), match, compiled=True) is CompiledDriver


@pytest.mark.parametrize("announced", [True, False])
def test_open_moves_in_a_game_of_hidden_cards_are_all_heard(announced):
    class Follower(Bot):
        def start(self, game, state):
            self.heard = ()

        def hear(self, game, state, seat, action):
            self.heard += (action,)

        def choose(self, game, state, moves):
            return self.rng.choice(moves)

        def end(self, game, state):
            followed.append(self.heard == state.bids)

    cls, followed = type(load_game("kuhn_poker")), []
    game = cls if announced else type("Silent", (cls,), {"announce": Game.announce})
    play(load_game(game), Follower(), games=50)
    assert followed == [True] * 100


def test_a_monsters_deck_is_picked_unheard():
    class Eavesdropper(Bot):
        def hear(self, game, state, seat, action):
            heard.append(seat == self.seat)

        def choose(self, game, state, moves):
            picking = game.secret(state, moves[0], 1 - self.seat)
            secrets.append(picking)
            return self.rng.choice(moves)

    heard, secrets = [], []
    play(load_game("monsters_of_darwin", matches=4), Eavesdropper(), games=4, compiled=False)
    assert any(secrets) and heard.count(True) == len(secrets)
    assert heard.count(False) == secrets.count(False)


class Announced(Rps):
    def announce(self, state, action, seat):
        return f"shows {action}"


class Forgotten(DeclaredRps):
    def secret(self, state, action, seat):
        return False

    def announce(self, state, action, seat):
        return "chooses"


class SealedBid(LastCard):
    """The first seat has a hidden card, but may choose freely."""

    def legal(self, state, moves):
        moves.extend(range(3))

    def redeal(self, state, seat, rng):
        if seat == 1:
            state.card = rng.below(1000)
            state.first = rng.below(3) if state.first >= 0 else -1

    def announce(self, state, action, seat):
        return f"shows {action}"


class CalledOpen(DeclaredRps):
    def secret(self, state, action, seat):
        return False


class FaceUp(LastCard):
    """It shows one of two hidden cards, which `redeal` forgets."""

    def legal(self, state, moves):
        moves.extend([state.card, (state.card + 1) % 3] if state.first < 0 else range(3))

    def announce(self, state, action, seat):
        return f"shows {action}"


class NotFaceDown(FaceUp, DeclaredRps):
    pass


class LeftInSight(DeclaredRps):
    def redeal(self, state, seat, rng):
        pass


@pytest.mark.parametrize(
    ("cls", "problem"),
    [
        (Rps, None),
        (DeclaredRps, None),
        (Announced, "yet announce() tells it 'shows"),
        (CalledOpen, "yet announce() tells it"),
        (SealedBid, "yet announce() tells it"),
        (FaceUp, None),
        (NotFaceDown, "yet announce() tells it 'shows"),
        (Forgotten, "yet its bot hears which"),
        (LeftInSight, "they show in the state"),
    ],
)
def test_verify_fails_a_game_that_tells_a_secret_move(cls, problem):
    found = problem_in(checks(load_game(cls), [], 20, 1)["secret moves"])
    assert found is None if problem is None else problem in found
