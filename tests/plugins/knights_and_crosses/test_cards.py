import pytest

from knights import EXPANSION, Position

SPARE = ["Summer"] * 5


def test_armour_up_draws_and_then_shields_either_sides_piece():
    play = Position("kx.. K... .... ....", ["Armour Up"], ["Frost"]).do("play Armour Up")
    assert play.hand() == ["Frost"] and play.open("pick") == [0, 1]
    assert play.do("pick 1").marks() == "kX.. K... .... ...."


def test_barrage_damages_every_piece_and_costs_two_cards():
    play = Position("kxKX .... .... ....", ["Barrage", "Frost", "Floods", "Taxes"])
    assert play.do("play Barrage").marks() == "..kx .... .... ...."
    assert play.do("discard Taxes", "discard Frost").hand() == ["Floods"] and play.open("place")


@pytest.mark.parametrize(("board", "kept"), [("kxx.", ["Bezerker"]), ("kx..", []), ("kkx.", [])])
def test_bezerker_returns_only_with_fewer_pieces_before_its_damage(board, kept):
    play = Position(f"{board} .... .... ....", ["Bezerker", "Frost"])
    play.do("play Bezerker", "discard Frost", "pick 1")
    assert play.hand() == kept and play.marks()[1] == "."


def test_a_returned_bezerker_pays_for_itself_when_it_is_the_only_card():
    play = Position("xx.. .... .... ....", ["Bezerker"]).do("play Bezerker", "discard Bezerker")
    assert play.hand() == []


def test_boulder_blocks_a_free_cell_for_six_turns():
    play = Position("k*#. xxkk kkxx xk..", ["Boulder", "Frost"]).do("play Boulder", "discard Frost")
    assert play.open("pick") == [3, 14, 15]
    assert play.do("pick 3").board.rock[3] == 6 and play.open("place") == [14, 15]


def test_masons_claim_only_their_own_rocks_and_never_the_fourth_in_a_line():
    play = Position("k### #... .... ....", ["Masons"], design=EXPANSION)
    play.board.rock[4] = 3  # put down in the other's turn
    assert play.do("play Masons").open("pick") == [1, 2, 3]
    assert play.do("pick 1", "pick 2").marks() == "kkk# #... .... ...." and not play.open("pick")


def test_fire_blast_removes_a_piece_of_either_side():
    play = Position("kx.. .... .... ....", ["Fire Blast"]).do("play Fire Blast")
    assert play.open("pick") == [0, 1] and play.do("pick 1").marks() == "k... .... .... ...."


def test_shield_absorbs_one_damage():
    play = Position("X... .... .... ....", ["Fire Blast"]).do("play Fire Blast", "pick 0")
    assert play.marks() == "x... .... .... ...."


def test_floods_destroys_every_piece_and_ends_the_turn():
    play = Position("kKxX *#.. .... ....", ["Floods"]).do("play Floods")
    assert play.marks() == ".... *#.. .... ...." and play.seat == 1


def test_flurry_takes_two_separate_picks_on_each_side():
    play = Position("kK.. Xx.. .... ....", ["Flurry"]).do("play Flurry")
    assert play.open("pick") == [0, 1]
    assert play.do("pick 1", "pick 1").open("pick") == [4, 5]
    assert play.do("pick 4", "pick 5").marks() == "k... x... .... ...."


def test_frost_freezes_every_empty_cell_without_rock_and_so_ends_the_turn():
    play = Position("kx#* .... .... ....", ["Frost"]).do("play Frost")
    assert play.marks() == "kx#* **** **** ****" and play.seat == 1
    assert play.board.frost.tolist() == [0, 0, 0] + [3] * 13


def test_ice_blast_freezes_a_free_cell_for_four_turns():
    play = Position("kx#* .... .... ....", ["Ice Blast"]).do("play Ice Blast")
    assert play.open("pick") == list(range(4, 16)) and play.do("pick 5").board.frost[5] == 4


def test_reckless_gives_the_opponent_two_cards_and_destroys_through_a_shield():
    play = Position(
        "X... .... .... ....", ["Reckless"], SPARE, their_deck=["Frost", "Taxes", "Floods"]
    )
    play.do("play Reckless", "pick 0")
    assert play.hand(1) == ["Frost", "Taxes"] and play.hand() == []
    assert play.marks() == ".... .... .... ...." and not play.board.shielded


@pytest.mark.parametrize(("board", "picks"), [("KXKX KX..", 5), ("KX.. kx..", 2)])
def test_sabotage_must_remove_five_shields_or_all_there_are(board, picks):
    play = Position(f"{board} .... ....", ["Sabotage"]).do("play Sabotage")
    for _ in range(picks):
        play.do(f"pick {play.open('pick')[0]}")
    assert play.open("place") and play.marks().lower() == f"{board.lower()} .... ...."


@pytest.mark.parametrize(("card_set", "drawn"), [("original", 3), ("hand_balanced", 4)])
def test_sacrifice_draws_and_destroys_an_own_piece(card_set, drawn):
    play = Position("Kx.. .... .... ....", ["Sacrifice"], SPARE, card_set=card_set)
    assert play.do("play Sacrifice").open("pick") == [0] and len(play.hand()) == drawn
    assert play.do("pick 0").marks() == ".x.. .... .... ...."


@pytest.mark.parametrize(("card_set", "drawn"), [("original", 1), ("hand_balanced", 0)])
def test_summer_thaws_frost_but_not_rock(card_set, drawn):
    play = Position("*#.. .... .... ....", ["Summer"], SPARE, card_set=card_set).do("play Summer")
    assert play.open("pick") == [0] and len(play.hand()) == drawn
    assert 0 in play.do("pick 0").open("place")


def test_taxes_takes_its_discards_before_three_shields_which_do_not_stack():
    play = Position("kkx. k... .... ....", ["Taxes", "Summer", "Summer"]).do("play Taxes")
    assert not play.open("pick")
    assert play.do("discard Summer", "discard Summer", "pick 0").open("pick") == [1, 2, 4]
    assert play.do("pick 1", "pick 4").marks() == "KKx. K... .... ...."


def test_a_part_with_no_target_and_a_discard_that_cannot_be_paid_are_waived():
    assert (
        len(Position(hand=["Taxes", "Frost"]).do("play Taxes", "discard Frost").open("place")) == 16
    )
    play = Position("x... .... .... ....", ["Flurry"]).do("play Flurry", "pick 0")
    assert len(play.open("place")) == 16


def test_a_blanked_card_is_played_to_no_effect():
    play = Position("kx.. .... .... ....", ["Floods"])
    play.game.set_part(play.state, play.game.parts.index("Floods"), 0, False, None)
    assert play.do("play Floods").marks() == "kx.. .... .... ...." and play.seat == 0
