"""The frames against programs that we did not write, and against Tidewrack's own code."""

import gzip
import json

import numpy as np
import pytest

from evenhand import Play, load_game
from evenhand_plugins.card_frames.agenda import PLAY, USE, action_for
from evenhand_plugins.card_frames.duel.state import FACE
from evenhand_plugins.card_frames.text import meaning as m
from frames import END, KINGDOM, LISTS, LOCM, dominion, flags_of, kingdom_for, locm
from helpers import ROOT, play
from minions import pyminion_games


def columns_of(design, card):
    """Attack, defence, abilities, own life, the opponent's and draws, as the file counts them."""
    stats, keywords = np.zeros(2, int), design.meaning(card).keywords
    lives, draws = {m.YOU: 0, m.OPPONENT: 0}, 0
    if design.is_creature(card):
        stats += design.entries("attack")[card], design.entries("health")[card]
    for effect in design.effects(card):
        number = effect.amount.value * (1 if effect.verb == m.GAIN else -1)
        if effect.verb == m.DRAW:
            draws -= number
        elif effect.on.where == m.PLAYER:
            lives = {k: v + number * bool(effect.on.whose & k) for k, v in lives.items()}
        else:
            stats += (0, number) if effect.verb == m.DAMAGE else effect.stats
            keywords |= -1 if effect.verb == m.SILENCE else effect.thing
    return [*map(str, stats), flags_of(keywords), *map(str, lives.values()), str(draws)]


def test_the_text_of_locms_160_cards_means_what_its_columns_say():
    design = locm().design
    rows = [line.split(" ; ") for line in (LOCM / "cardlist.txt").read_text().splitlines()]
    assert [columns_of(design, card) for card in range(160)] == [row[4:10] for row in rows]
    aims = {"itemGreen": (m.YOU, m.IN_PLAY), "itemRed": (m.OTHERS, m.IN_PLAY)}
    aims["itemBlue"] = m.OTHERS, m.IN_PLAY | m.PLAYER
    for card, row in enumerate(rows):
        chosen = [(e.on.whose, e.on.where) for e in design.effects(card) if e.on.how == m.CHOSEN]
        aimless = row[2] == "creature" or (row[2] == "itemBlue" and row[5] == "0")
        assert chosen == ([] if aimless else [aims[row[2]]]), row


def recorded_turns(record):
    """For each turn of the fight: the seat, the referee's lines for it, and its commands."""
    for number in range(66, len(record["errors"]["0"])):
        for seat in (0, 1):
            if text := record["errors"][str(seat)][number]:
                lines = [line.split() for line in text.splitlines()]
                commands = record["outputs"][str(seat)][number].strip().split(";")
                yield seat, lines, [command.split() for command in commands]


def dealt(game, turns):
    """Each card's instance number tells its place in its deck."""
    cards = {int(w[1]): int(w[0]) - 1 for _, lines, _ in turns for w in lines if len(w) == 12}
    match = Play(game, 1)
    for seat in (0, 1):
        deck, hand = match.state.deck[seat], match.state.hand[seat]
        order = [cards.get(2 * place + 1 + seat, 0) for place in range(30)]
        hand.cards()[:], deck.cards()[:] = order[: hand.size], order[hand.size :][::-1]
    return match, cards


def assert_same(s, seat, lines, slots):
    for who, line in zip((seat, 1 - seat), lines, strict=False):
        ours = [s.has[who, m.LIFE], s.deck[who].size, s.next_rune[who]]
        assert ours == [int(line[n]) for n in (0, 2, 3)]
    assert (s.has[seat, m.MANA], s.hand[1 - seat].size) == (int(lines[0][1]), int(lines[2][0]))
    cards = [w for w in lines if len(w) == 12]
    assert sorted(s.hand[seat].cards()) == sorted(int(w[0]) - 1 for w in cards if w[2] == "0")
    board = [w for w in cards if w[2] != "0"]
    assert len(board) == np.count_nonzero(s.full_health)
    for w in board:
        at = (seat if w[2] == "1" else 1 - seat, slots[int(w[1])])
        ours = [s.card[at] + 1, s.attack[at], s.health[at], flags_of(s.keywords[at]), at[1] // 3]
        assert [*map(str, ours)] == [w[0], w[5], w[6], w[7], w[11]]


def test_locms_hundred_recorded_games_replay_with_the_same_state_at_every_turn():
    game, checked = locm(decks="random"), 0
    for line in gzip.decompress((LOCM / "games-1.2.txt.gz").read_bytes()).decode().splitlines():
        record = json.JSONDecoder().raw_decode(line)[0]
        turns, slots = list(recorded_turns(record)), {}
        match, cards = dealt(game, turns)
        for seat, lines, commands in turns:
            assert_same(s := match.state, seat, lines, slots)
            checked += 1
            for verb, *numbers in (command for command in commands if len(command) == 3):
                own, other = map(int, numbers)
                if verb == "SUMMON" and own not in slots:
                    action, slot = (
                        action_for(PLAY, cards[own], other),
                        game.free_slot(s, seat, other),
                    )
                elif verb == "ATTACK" and own in slots and (other in slots or other < 0):
                    action, slot = action_for(USE, slots[own], slots.get(other, FACE)), slots[own]
                else:
                    continue
                if action in match.moves:  # the referee skips an illegal command too
                    match.apply(action)
                    slots = {k: v for k, v in slots.items() if s.full_health[1 - k % 2, v]}
                    slots |= {own: slot} if s.full_health[seat, slot] else {}
            if not match.over:
                match.apply(END)
        assert match.over and [int(n > 0) for n in match.scores] == [*record["scores"].values()]
    assert checked > 1400


def assert_alike(ours, theirs):
    """Each column's means are within 3.5 standard errors; the tests compare some thirty."""
    errors = np.sqrt(ours.var(axis=0) / len(ours) + theirs.var(axis=0) / len(theirs))
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) <= 3.5 * errors).all(), errors


def figures(played):
    return np.column_stack([played.points[:, 0], played.scores[:, 0], played.metrics[:, 0]])


def test_the_strategies_use_22_kingdom_cards():
    assert len(KINGDOM) == 22 and all(name in str(LISTS) for name in KINGDOM)


@pytest.mark.parametrize("lists", LISTS)
def test_dominion_has_pyminions_win_rates_scores_and_lengths(tmp_path, lists):
    game = dominion(tmp_path, kingdom_for(lists), players=len(lists))
    ours = play(game, *(f"buyer:wants={wants}" for wants in lists), games=4000, rotate=False)
    assert_alike(figures(ours), pyminion_games(game, lists, 200))


def test_tidewracks_sheet_loads_as_it_is_and_plays_as_its_own_code_does():
    folder = ROOT / "examples/tidewrack"
    games = load_game("deck_builder", folder / "cards.csv"), load_game(str(folder / "tidewrack.py"))
    played = [play(game, "random", games=30_000) for game in games]
    assert_alike(*(np.column_stack([p.points[:, 0], p.scores, p.actions]) for p in played))
