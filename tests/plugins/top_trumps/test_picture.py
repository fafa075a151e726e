from evenhand import Play, load_game
from evenhand.engine.bridge import table_for
from helpers import write_deck


def test_a_finished_round_stays_in_sight_until_the_next_lead(tmp_path):
    deck = write_deck(tmp_path / "deck.csv", [[n] for n in range(8)])
    play = Play(table_for(load_game("top_trumps", deck, window=1), compiled=False))
    played = []
    for _ in range(2):
        played.append(play.moves[0] // 32)
        play.apply(play.moves[0])
    between = play.game.draw(play.state, 0).svg()
    assert all(f"card{card}" in between for card in played)
    assert f"Player {played.index(max(played)) + 1} took round 1" in between
    play.apply(play.moves[0])
    assert not any(f"card{card}" in play.game.draw(play.state, 0).svg() for card in played)
