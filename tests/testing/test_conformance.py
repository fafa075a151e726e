import json
import random

import pytest

from evenhand import Bot, Record, array, kernel, load_game
from evenhand.testing import conformance
from evenhand.testing.kit import checks, problem_in
from evenhand_plugins.classics.kuhn_poker import KuhnPoker
from evenhand_plugins.classics.pig import Pig

test_tic_tac_toe = conformance("tic_tac_toe")
test_pig = conformance("pig", games=8)
test_kuhn_poker = conformance("kuhn_poker")
test_top_trumps = conformance("top_trumps", games=8)
test_top_trumps_for_four = conformance(load_game("top_trumps", players=4), ["rank"], games=5)


class GlobalDice(KuhnPoker):
    def setup(self, state, chance):
        state.cards = tuple(random.sample(range(3), 2))


class Endless(KuhnPoker):
    max_actions = 50

    def apply(self, state, action, chance):
        pass


class Stuck(KuhnPoker):
    def legal(self, state, moves):
        moves.extend([] if state.bids else [0])


class Wordy(KuhnPoker):
    def legal(self, state, moves):
        moves.extend(["pass", "bet"])


class Telling(KuhnPoker):
    def observe(self, state, seat):
        return state.cards


class LazyRedeal(KuhnPoker):
    def redeal(self, state, seat, rng):
        pass


class LeakyRedeal(KuhnPoker):
    def redeal(self, state, seat, rng):
        if rng.below(2):
            super().redeal(state, seat, rng)


class Forgetful(KuhnPoker):
    def setup(self, state, chance):
        self.dealt = getattr(self, "dealt", 0) + 1
        super().setup(state, chance)


class Crashing(KuhnPoker):
    def score(self, state, seat):
        return state.cards[5]


class Narrow(Record):
    banked = array("int64", 2)
    at_stake: int
    mover: int
    turns: int
    leftovers = array("int64", 1, zeroed=False)


@kernel
class Stale(Pig):
    state = Narrow

    def measure(self, state, out):
        state.leftovers[0] += 1
        out[0] = state.leftovers[0]


@pytest.mark.parametrize(
    ("game", "check", "message"),
    [
        (GlobalDice, "determinism", "Draw only from `chance`"),
        (GlobalDice, "replay", "the position differs"),
        (Forgetful, "determinism", "changed the game object"),
        (Endless, "termination", "not over after 50 actions"),
        (Stuck, "legal actions", "no legal action"),
        (Wordy, "legal actions", "whole numbers"),
        (Telling, "hidden information", "observes changed with a redeal"),
        (LazyRedeal, "hidden information", "never changed"),
        (LeakyRedeal, "hidden information", "still depends on what was hidden"),
        (Crashing, "legal actions", "test_conformance.py, line"),
        (Stale, "compiled against uncompiled", "unzeroed array"),
    ],
)
def test_a_faulty_game_fails_its_check(game, check, message):
    random.seed(1)
    games = 100 if game is LeakyRedeal else 20  # its leak shows in one position of twenty
    assert message in problem_in(checks(load_game(game), [], games, 1)[check])


class Peeker(Bot):
    def choose(self, game, state, moves):
        return int(state.cards[self.seat] > state.cards[1 - self.seat])


class EarlyPeeker(Bot):
    def start(self, game, state):
        self.ahead = state.cards[self.seat] > state.cards[1 - self.seat]

    def choose(self, game, state, moves):
        return int(self.ahead)


class Meddler(Bot):
    def choose(self, game, state, moves):
        state.cards = (2, 0)
        return 0


class Erratic(Bot):
    def choose(self, game, state, moves):
        return random.SystemRandom().choice(moves)


def problem_with(bot, game="kuhn_poker"):
    return problem_in(list(checks(load_game(game), [bot], 20, 1).values())[-1])


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (Peeker, "peeks"),
        (EarlyPeeker, "peeks"),
        (Meddler, "changed the state"),
        (Erratic, "self.rng"),
    ],
)
def test_a_faulty_bot_fails(bot, message):
    assert message in problem_with(bot())


def test_a_bot_that_declares_that_it_peeks_is_exempt_and_only_then():
    from evenhand_plugins.top_trumps.bots import PublishedGreedy

    assert problem_with(type("Honest", (Peeker,), {"peeks": True})()) is None
    assert "peeks" in problem_with(
        type("Sly", (PublishedGreedy,), {"peeks": False})(), "top_trumps"
    )


def test_verify_exits_with_1_for_a_bot_file_that_peeks(cli, here):
    (here / "spy.py").write_text(
        "import evenhand\n"
        "class Spy(evenhand.Bot):\n"
        "    def choose(self, game, state, moves):\n"
        "        return state.cards[1 - self.seat] % 2\n"
    )
    code, out, _ = cli("verify", "kuhn_poker", "--bot", "spy.py", "--json")
    assert code == 1
    assert [c["name"] for c in json.loads(out)["checks"] if not c["passed"]] == ["bot spy.py"]


def test_shuffling_the_moves_and_a_state_that_refers_to_itself_are_allowed():
    class Shuffler(Bot):
        def choose(self, game, state, moves):
            self.rng.shuffle(moves)
            return moves.pop()

    class Looped(KuhnPoker):
        def setup(self, state, chance):
            super().setup(state, chance)
            state.players = [{"table": state}]

    assert not any(map(problem_in, checks(load_game(Looped), [Shuffler()], 5, 1).values()))
