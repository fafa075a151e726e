import pytest

from evenhand import NOBODY, Bot, Match, Play, kernel, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner, blocks
from evenhand.testing import conformance
from evenhand_plugins.monsters_of_darwin.state import COUPLE, DUEL, MAX_KEPT
from helpers import AUDITED_GAMES, require

# Attack and defence: 7 2, 6 1; 5 3, 5 2; 6 2, 4 3; 7 1, 5 1.
HARPY, MOTH, TROLL, BOAR, TOAD, CRAB, DRAKE, IMP = range(8)

test_conformance = conformance(
    load_game("monsters_of_darwin", sessions_to_win=2), ["random", "darwin"], games=4
)


def start(script=None, **rules):
    game = table_for(load_game("monsters_of_darwin", **rules), compiled=False)
    play = Play(game, script=script)
    return play, *play.state.players


def turn(play, *actions):
    for action in actions:
        play.apply(action)


def win_session(play, seat):
    """Leave the other seat one dying card, and play on until the session ends."""
    session, loser = play.state.all_sessions, play.state.players[1 - seat]
    while play.state.all_sessions == session:
        if play.state.phase == 1:
            for monster in loser.hand[1 : loser.cards].tolist():
                loser.lose(monster)
            loser.force[loser.hand[0]] = 1
        play.apply(play.moves[0])


@pytest.mark.parametrize(
    ("own", "other", "rules", "damage"),
    [
        (HARPY, TROLL, {}, 5),  # air rules earth
        (BOAR, TOAD, {}, 4),  # earth rules water
        (CRAB, IMP, {}, 4),  # water rules fire
        (IMP, HARPY, {}, 4),  # fire rules air
        (TROLL, HARPY, {}, 2),
        (HARPY, TOAD, {}, 4),
        (CRAB, TROLL, {}, 0),
        (HARPY, TOAD, {"neutral_bonus": 0}, 5),
        (TROLL, HARPY, {"neutral_bonus": 0}, 2),
    ],
)
def test_a_duel_deals_attack_less_defence_by_the_elements(own, other, rules, damage):
    play, first, second = start(**rules)
    turn(play, own, other, DUEL)
    assert (first.force[own], second.force[other], play.seat) == (6, 6 - damage, 1)


def test_with_strike_back_even_a_beaten_card_hits():
    play, first, second = start(strike_back=True)
    turn(play, DRAKE, MOTH, DUEL)
    assert (first.force[DRAKE], second.cards) == (2, 7)


def test_a_card_at_zero_is_out_until_the_next_session_when_all_are_healed():
    play, first, second = start()
    turn(play, DRAKE, MOTH, DUEL)
    assert MOTH not in play.moves
    win_session(play, 0)
    assert first.force[:8].tolist() == second.force[:8].tolist() == [6] * 8


@pytest.mark.parametrize(("side", "force"), [(0, 6), (1, 4)])
def test_coupling_gives_the_mover_a_child_with_one_parents_current_force(side, force):
    play, first, second = start({"genes": [0, *[0, 1] * 4, 0, side]})
    second.force[TROLL] = 4
    turn(play, HARPY, TROLL, COUPLE)
    assert first.genes[8].tolist() == [HARPY, TROLL] * 3 + [7, 3, 0] and first.force[8] == force
    assert first.hand.tolist() == list(range(1, 9)) and TROLL not in play.moves
    assert (first.size, second.size, second.cards) == (9, 8, 7)
    turn(play, BOAR)
    assert 8 in play.moves


@pytest.mark.parametrize(("other", "force", "damage"), [(TROLL, 5, 2), (TOAD, 2, 3), (IMP, 2, 4)])
def test_a_failed_coupling_is_a_hit_on_the_mover(other, force, damage):
    play, first, second = start()
    second.force[other] = force
    turn(play, HARPY, other, COUPLE)
    assert (first.force[HARPY], second.force[other], first.size) == (6 - damage, force, 8)


def test_coupling_can_be_switched_off():
    play = start(coupling=False)[0]
    turn(play, HARPY, TROLL)
    assert play.moves == [DUEL]


def test_a_larger_collection_is_picked_from_unseen():
    play, first, second = start()
    second.force[TROLL] = 4
    turn(play, HARPY, TROLL, COUPLE)
    win_session(play, 0)
    assert play.moves == list(range(9)) and play.seat == 0
    assert play.game.announce(play.state, 8, 1) == "picks a card"
    turn(play, *range(1, 9))
    assert first.hand.tolist() == list(range(1, 9)) and play.seat == 1
    assert play.observe(1)["players"][0]["seen"] == []
    turn(play, BOAR, 8)
    assert play.observe(1)["players"][0]["seen"] == [[8, 6]]


def test_the_starter_alternates_and_three_sessions_take_the_match():
    play, starters = start()[0], []
    for winner in (0, 1, 1, 0, 1):
        starters.append(play.seat)
        win_session(play, winner)
    assert starters == [0, 1, 0, 1, 0] and play.over and play.scores == [2, 3]


def test_at_the_turn_limit_more_vital_force_wins_and_an_equal_total_is_nobodys():
    play = start(max_turns=1, max_sessions=2)[0]
    turn(play, CRAB, TROLL, DUEL)
    assert play.scores == [0, 0]
    turn(play, HARPY, TROLL, DUEL)
    assert play.over and play.scores == [0, 1]


def test_a_match_with_equal_sessions_at_their_cap_is_drawn():
    play = start(max_turns=1, max_sessions=1)[0]
    turn(play, CRAB, TROLL, DUEL)
    assert play.over and play.game.winner(play.state) == NOBODY


def test_a_campaign_keeps_the_collections_and_counts_matches():
    play, first, second = start(matches=2, sessions_to_win=1)
    second.force[TROLL] = 4
    turn(play, HARPY, TROLL, COUPLE)
    win_session(play, 0)
    assert not play.over and first.size == 9
    win_session(play, 0)
    assert play.over and play.scores == [2, 0]


def test_children_past_the_collections_limit_last_one_session():
    play, first, second = start()
    first.size, second.force[TROLL] = MAX_KEPT, 4
    turn(play, HARPY, TROLL, COUPLE)
    assert first.hand[-1] == MAX_KEPT
    win_session(play, 0)
    assert first.size == MAX_KEPT


@kernel
class Auditor(Bot):
    """Plays at random, and checks its own side before every action."""

    def choose(self, game, state, moves):
        own, other, living = state.players[self.seat], state.players[1 - self.seat], 0
        for monster in range(own.size):
            require(0 <= own.force[monster] <= 6)
            if own.force[monster]:
                require(own.hand[living] == monster)
                living += 1
        require(living == own.cards and living + own.wanted <= 8 and (living or own.wanted))
        require(
            own.size + other.size == 16 + state.births and state.chromosomes <= 8 + state.births
        )
        require(
            state.turn < 200 and own.sessions < 3 and own.sessions + other.sessions <= state.session
        )
        child = own.size - 1
        for gene in range(9 if child >= 8 else 0):
            one, two = own.genes[own.parents[child, 0]], other.genes[own.parents[child, 1]]
            require(own.genes[child, gene] == one[gene] or own.genes[child, gene] == two[gene])
        return self.rng.choice(moves)


def test_random_games_break_no_invariant_and_all_end():
    table = table_for(load_game("monsters_of_darwin"))
    runner = Runner(table, Match([Auditor()]))
    for block in blocks(0, AUDITED_GAMES):
        played = runner.play([table], [1], *block)
        assert not played.unfinished.any() and played.scores.max() == 3
