import copy
from collections import Counter

import pytest

from evenhand import Play, load_game
from evenhand.protocol.streams import stream
from evenhand.testing import conformance
from helpers import ROOT, play

TIDEWRACK = ROOT / "examples/tidewrack/tidewrack.py"
HANDS = """
from evenhand import OVER, CardGame, CardSheet, Record, column, kernel, pile

class Cards(CardSheet):
    rank = column.number()

class State(Record):
    deck = pile(seen_by="nobody")
    hand = pile(seats=2, seen_by="owner", drawn_from=deck)
    played = pile(seats=2)
    turns: int

@kernel
class Hands(CardGame):
    state, design_type, streams = State, Cards, ("deal",)

    def setup(self, state, chance):
        for card in range(self.cards.count):
            state.deck.add(card)
        state.deck.shuffle(chance.deal)
        for seat in range(2):
            state.deck.deal(state.hand[seat], 3)

    def turn(self, state):
        return OVER if state.turns == 4 else state.turns % 2

    def legal(self, state, moves):
        state.hand[state.turns % 2].offer(moves)

    def apply(self, state, action, chance):
        state.hand[state.turns % 2].remove(action)
        state.played[state.turns % 2].add(action)
        state.turns += 1

    def score(self, state, seat):
        return state.played[seat].total(self.cards.rank)
"""
test_tidewrack = conformance(str(TIDEWRACK), ["random"], games=4)


def hands(folder, source=HANDS):
    (folder / "cards.csv").write_text("Name,Rank\n" + "".join(f"C{n},{n * n}\n" for n in range(8)))
    (folder / "hands.py").write_text(source)
    return str(folder / "hands.py")


def test_tidewrack_is_one_short_file():
    assert len([line for line in TIDEWRACK.read_text().splitlines() if line]) <= 70


def test_tidewrack_in_blocks_is_the_game_that_was_written_without_them():
    folder = ROOT.parent / "shared/cases/tidewrack"
    if not folder.is_dir():
        pytest.skip("../shared/cases/tidewrack is not here")
    peer = load_game(str(folder / "fast_tide.py"), folder / "cards.csv", **{"read.missing": 0})
    ours, theirs = (
        play(game, "random", games=20_000) for game in (load_game(str(TIDEWRACK)), peer)
    )
    for one, other in ((ours.points[:, 0], theirs.points[:, 0]), (ours.actions, theirs.actions)):
        assert abs(one.mean() - other.mean()) < 4 * other.std() * (2 / len(other)) ** 0.5


def test_a_seat_sees_its_own_hand_and_counts_the_rest(tmp_path):
    game = Play(load_game(hands(tmp_path)))
    own = [f"C{card}" for card in game.state.hand[1].cards()]
    assert game.observe(1) == {"deck": 2, "hand": [3, own], "played": [[], []], "turns": 0}
    assert f"Player 2's hand: {', '.join(own)}\n" in game.game.show(game.state)


def test_a_redeal_mixes_the_other_hand_with_its_deck_evenly(tmp_path):
    game, found = Play(load_game(hands(tmp_path))), Counter()
    own = game.state.hand[0].cards().tolist()
    for number in range(1000):
        state = copy.deepcopy(game.state)
        game.game.redeal(state, 0, stream("test", number))
        assert state.hand[0].cards().tolist() == own
        assert sorted([*own, *state.hand[1].cards(), *state.deck.cards()]) == list(range(8))
        found[frozenset(state.hand[1].cards().tolist())] += 1
    assert len(found) == 10 and min(found.values()) > 60


def test_the_same_source_plays_the_same_games_with_and_without_compiling(tmp_path, cli):
    (tmp_path / "plain").mkdir()
    files = hands(tmp_path), hands(tmp_path / "plain", HANDS.replace("@kernel\n", ""))
    compiled, plain = (play(load_game(file), "random", games=200).scores for file in files)
    assert (compiled == plain).all() and len(set(plain[:, 0])) > 10
    code, out, _ = cli("verify", files[1], "--games", 4)
    assert code == 0 and "ok      hidden information" in out


def test_a_card_that_is_played_face_down_is_not_announced(tmp_path):
    face_down = 'played = pile(seats=2, seen_by="owner", drawn_from=deck)'
    for source, heard in (
        (HANDS, True),
        (HANDS.replace("played = pile(seats=2)", face_down), False),
    ):
        (folder := tmp_path / str(heard)).mkdir()
        game = Play(load_game(hands(folder, source)))
        card = game.moves[0]
        assert game.game.announce(game.state, card, 1) == (f"C{card}" if heard else "")
