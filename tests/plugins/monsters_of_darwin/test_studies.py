import pytest

from evenhand import Estimate, InputError, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand_plugins.monsters_of_darwin.campaign import Campaign
from evenhand_plugins.monsters_of_darwin.campaign_summary import CampaignSummary
from evenhand_plugins.monsters_of_darwin.design import SAMPLE
from evenhand_plugins.monsters_of_darwin.state import COUPLE, DUEL
from helpers import play, run_study

GAME = "monsters_of_darwin"


def test_darwin_beats_random():
    games = play(load_game(GAME), "darwin", "random", games=2000)
    assert Estimate.share(games.by_bot(games.wins)[:, 0].sum(), 2000).low > 0.5


def test_darwin_answers_with_a_card_that_rules_and_hits_harder_and_couples_by_its_thresholds():
    game = Play(table_for(load_game(GAME), compiled=False))
    game.apply(1)  # air with attack 6: only the fire monster with 7 is stronger both ways
    assert game.ask("darwin") == 6
    game.state.players[1].force[2] = 3
    game.apply(2)
    bots = ["", ":least_gap=4", ":most_cards=7"]
    assert [game.ask(f"darwin{given}") for given in bots] == [COUPLE, DUEL, DUEL]


@pytest.mark.parametrize(("strike_back", "starter"), [(False, 0.52), (True, 0.44)])
def test_a_session_is_near_the_rough_model_of_the_rules(strike_back, starter):
    game = load_game(GAME, sessions_to_win=1, strike_back=strike_back)
    games = play(game, "darwin", games=4000)
    turns, couplings = games.metrics[:, 1:3].mean(axis=0)
    assert games.wins[:, 0].mean() == pytest.approx(starter, abs=0.04)
    assert turns == pytest.approx(19 if strike_back else 47, rel=0.35)
    assert couplings == pytest.approx(0.7 if strike_back else 1.7, rel=0.6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("air,7", "air,8", "row 2.*Attack cannot be 8.*4 to 7"),
        ("Imp,fire", "Imp,air", "row 9.*third air monster"),
        ("Imp,fire", "Imp,fier", "row 9.*unknown element.*'fire'"),
        ("Cinder Imp,fire,5,1\n", "", "has 7 monsters"),
    ],
)
def test_a_broken_list_of_monsters_names_the_row(tmp_path, old, new, message):
    (tmp_path / "m.csv").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_game(GAME, tmp_path / "m.csv")


def test_a_campaign_compares_no_coupling_with_each_crossover(tmp_path):
    study = {"kind": "campaign", "game": GAME, "matches": 4, "campaigns": 200, "replays": False}
    summary = run_study(tmp_path, study)
    last = {name: stops[-1] for name, stops in summary["usual"].items()}
    assert last["no coupling"]["chromosomes"] == {"mean": 8, "low": 8, "high": 8}
    assert last["no coupling"]["power_drift"]["mean"] == 0
    assert last["uniform"]["chromosomes"]["low"] > last["one_point"]["chromosomes"]["high"] > 8
    assert (
        summary["keen"]["uniform"][-1]["power_drift"]["low"]
        > last["uniform"]["power_drift"]["high"]
    )
    assert len(summary["trees"]) == 2 and len(summary["gallery"]) > 8
    page = Campaign.page(CampaignSummary.model_validate(summary))
    assert page.verdict.startswith("Coupling keeps the game varied")


def test_a_balance_study_evens_the_elements(tmp_path):
    study = {"kind": "balance", "game": GAME, "compare_bots": [], "suggest": False}
    # So few games could not show the seats too: their noise would decide the pick.
    study["objectives"] = {"element_balance": {"at_most": 0.1}, "edits": {"at_most": 8}}
    study |= {"optimizer": {"population": 20, "evaluations": 1000}, "games": 10}
    study |= {"fresh_games": 200, "final_games": 500, "replays": False}
    summary = run_study(tmp_path, study)
    assert summary["baseline"]["element_balance"]["low"] > 0.35
    assert summary["best"]["element_balance"]["high"] < 0.15
