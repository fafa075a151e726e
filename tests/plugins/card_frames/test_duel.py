"""The rules that the recorded games of Legends of Code and Magic do not reach."""

import pytest

from evenhand_plugins.card_frames.agenda import CHOOSE, PLAY, USE, action_for, parts_of
from evenhand_plugins.card_frames.duel.state import FACE
from evenhand_plugins.card_frames.text import meaning as m
from frames import END, Duel, duel


@pytest.fixture
def table(tmp_path):
    """With one card under test, named Card. A `stats` of None makes it a spell."""

    def made(text, own=(), rival=(), stats=(2, 2), seed=1, **rules):
        rows = [("Card", 1, *(stats or ("", "")), text), ("Jab", 0, "", "", "Draw a card.")]
        return Duel(duel(tmp_path, rows, **rules), own, rival, seed)

    return made


def attacks(play):
    return {parts_of(action)[1:] for action in play.legal() if parts_of(action)[0] == USE}


@pytest.mark.parametrize(
    ("text", "targets"), [("", set()), ("Rush.", {(0, 0)}), ("Charge.", {(0, 0), (0, FACE)})]
)
def test_what_a_new_creature_may_attack(table, text, targets):
    assert attacks(table(text, rival=["Ox"]).cast("Card")) == targets


def test_windfury_attacks_twice_and_defender_never(table):
    play = table("Windfury.", own=["Card"]).attack(0).attack(0)
    assert play.lives == [30, 26] and not attacks(play)
    assert not attacks(table("Defender.", own=["Card"]))


def test_stealth_hides_a_guard_until_it_attacks(table):
    play = table("Stealth, Guard.", own=["Ox"], rival=["Card"])
    assert attacks(play) == {(0, FACE)}
    assert attacks(play.do(END).attack(0).do(END)) == {(0, 0)}


def test_a_frozen_creature_misses_one_turn(table):
    play = table("Freeze an enemy creature.", rival=["Ox"], stats=None).cast("Card").do(END)
    assert not attacks(play)
    assert attacks(play.do(END).do(END))


def test_a_spell_needs_its_target_and_a_creature_does_not(table):
    text = "Deal 2 damage to an enemy creature."
    play = table(text, stats=None)
    play.s.hand[0].add(card := play.game.parts.index("Card"))
    assert action_for(PLAY, card, 0) not in play.legal()
    assert table(f"Summon: {text}").cast("Card").board(0) == [(2, 2)]


@pytest.mark.parametrize(
    ("text", "target", "own", "rival", "lives"),
    [
        ("Deal 1 damage to all creatures.", None, [], [(2, 4)], [30, 30]),
        ("Deal 3 damage to any target.", (1, FACE), [(1, 1)], [(1, 1), (2, 5)], [30, 27]),
        ("Deal 2 damage to each enemy.", None, [(1, 1)], [(2, 3)], [30, 28]),
        ("Destroy an enemy creature with 2 or more attack.", None, [(1, 1)], [(1, 1)], [30, 30]),
        ("Give an enemy creature -3/-1.", (1, 1), [(1, 1)], [(1, 1), (0, 4)], [30, 30]),
        ("Summon two 3/1 Wolves.", None, [(1, 1), (3, 1), (3, 1)], [(1, 1), (2, 5)], [30, 30]),
        ("Summon an Ox. Give it +1/+1.", None, [(1, 1), (3, 6)], [(1, 1), (2, 5)], [30, 30]),
        ("Gain 2 life for each enemy creature.", None, [(1, 1)], [(1, 1), (2, 5)], [34, 30]),
        ("If you have 10 or less life, gain 4 life.", None, [(1, 1)], [(1, 1), (2, 5)], [30, 30]),
        ("If you control a creature, you lose 4 life.", None, [(1, 1)], [(1, 1), (2, 5)], [26, 30]),
        ("Restore 5 health to you.", None, [(1, 1)], [(1, 1), (2, 5)], [30, 30]),
    ],
)
def test_a_spell_does_what_it_says(table, text, target, own, rival, lives):
    play = table(text, ["Pawn"], ["Pawn", "Ox"], stats=None).cast("Card", target)
    assert (play.board(0), play.board(1), play.lives) == (own, rival, lives)


def test_a_returned_creature_goes_to_its_owners_hand(table):
    play = table("Return an enemy creature to its owner's hand.", rival=["Ox"], stats=None)
    assert not play.cast("Card").board(1)
    assert [play.game.parts[card] for card in play.s.hand[1].cards()] == ["Ox"]


def test_each_trigger_waits_for_its_moment(table):
    def lives(trigger, act):
        play = table(f"{trigger} you gain 5 life.", ["Card", "Pawn"], ["Ox", "Pawn"])
        assert play.lives[0] == 30
        return act(play).lives[0]

    assert lives("Death:", lambda play: play.attack(0, 0)) == 35
    assert lives("Death:", lambda play: play.attack(0, 1)) == 30
    assert lives("When this takes damage,", lambda play: play.attack(0, 1)) == 35
    assert lives("When this attacks,", lambda play: play.attack(0).attack(1)) == 35
    assert lives("When another friendly creature dies,", lambda play: play.attack(1, 1)) == 35
    assert lives("When you play a spell,", lambda play: play.cast("Pawn").cast("Jab")) == 35
    assert lives("At the end of your turn,", lambda play: play.do(END).do(END)) == 35
    assert lives("At the start of your turn,", lambda play: play.do(END)) == 30
    assert lives("At the start of your turn,", lambda play: play.do(END).do(END)) == 35


def test_a_boost_for_this_turn_ends_with_it(table):
    play = table("Give your creatures +2/+0 this turn.", ["Ox"], stats=None).cast("Card")
    assert play.board(0) == [(4, 5)] and play.do(END).board(0) == [(2, 5)]


def test_a_choice_is_the_players(table):
    found = []
    for option in range(2):
        play = table("Choose one: deal 3 damage; or gain 5 life.", stats=None).cast("Card")
        assert [parts_of(action)[0] for action in play.legal()] == [CHOOSE, CHOOSE]
        found.append(play.do(play.legal()[option]).lives)
    assert found == [[30, 27], [35, 30]]


def test_own_resources_last_and_must_be_there_to_be_paid(table):
    play = table("Gain 1 soul. You may pay 2 souls to gain 7 life.", stats=None, resources="souls")
    play.cast("Card").do(END).do(END).cast("Card")
    assert play.do(play.legal()[0]).lives[0] == 37 and play.s.has[0, len(m.RESOURCES)] == 0


def test_dice_show_every_face(table):
    game = table("Deal 1d4 + 1 damage to your opponent.", stats=None).game
    assert {30 - Duel(game, seed=seed).cast("Card").lives[1] for seed in range(40)} == {2, 3, 4, 5}


def test_a_chain_that_never_ends_is_cut_off_with_its_card(table):
    text = "When this takes damage, restore 1 health to this, then deal 1 damage to this."
    play = table(text, ["Card"], ["Pawn"], stats=(1, 9)).attack(0, 0)
    assert play.s.mover == 1
    assert [play.game.cut_off(play.s, place) for place in (0, 1)] == [2, -1]
