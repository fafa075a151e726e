from helpers import run_study


def test_noisy_seats_do_not_keep_the_search_from_evening_the_elements(tmp_path):
    study = {"kind": "balance", "game": "monsters_of_darwin", "compare_bots": [], "suggest": False}
    study |= {"optimizer": {"population": 25, "evaluations": 1500}, "games": 20}
    study |= {"fresh_games": 500, "final_games": 2000, "replays": False}
    summary = run_study(tmp_path, study)
    assert summary["baseline"]["element_balance"]["low"] > 0.35
    assert summary["best"]["element_balance"]["high"] < 0.12
