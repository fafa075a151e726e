import json

import pytest

from evenhand import InputError, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter
from evenhand.kinds.balance.players import FEWEST_BOTS
from evenhand.kinds.balance.stand_ins import StandIns
from evenhand.kinds.common.batches import batch_tallies
from evenhand.loading.plugins import load_bot, load_objective
from evenhand.pipeline.reporting import write_report
from helpers import COIN_GAME, run_study, write_study

CARDS = """Card,Class,Copies,Effects
Spark,basic,3,damage 1
Guard,basic,3,shield 1
Chill,basic,3,freeze 1
Meteor,rare,2,destroy enemy 8
"""
STUDY = {
    "kind": "balance",
    "game": "knights_and_crosses",
    "design": "cards.csv",
    "objectives": {"part_spread": {"at_most": "60%"}, "edits": {}},
    "games": 60,
    "fresh_games": 400,
    "final_games": 1500,
    "optimizer": {"population": 30, "evaluations": 3000},
    "compare_bots": [],
    "replays": False,
}
TIMID_BOT = """
from evenhand import Bot

class Timid(Bot):
    '''As it comes, it never takes the extra point, and so loses to a random bot.'''
    nerve: float = param(0.0, 0, 1)

    def choose(self, game, state, moves):
        return int(self.nerve > 0.2)
"""
EVOLVE = {"cycles": 2, "designs": 60, "finalists": 2, "bots": 1, "population": 20, "generations": 4}


def test_a_planted_card_is_tamed_as_freshly_evolved_bots_see_it(tmp_path):
    (tmp_path / "cards.csv").write_text(CARDS)
    (tmp_path / "other.csv").write_text(CARDS.replace("enemy 8", "enemy 7; draw 1"))
    rivals = {"rivals": {"other": {"design": "other.csv"}}}
    summary = run_study(tmp_path, STUDY | {"evolve": EVOLVE | rivals | {"ladder": True}})
    *smaller, pick = summary["ladder"]
    # A change of copies brings others with it, so a fix may stop short of 1, 3 or 10 edits.
    sizes = [fix["edits"] for fix in smaller]
    assert sizes == sorted(set(sizes)) and all(0 < size < pick["edits"] for size in sizes)
    assert all(size <= most for size, most in zip(sizes, (1, 3, 10), strict=False))
    designs = {design["name"]: design for design in summary["evolved"]["designs"]}
    spread = {name: design["objectives"]["part_spread"] for name, design in designs.items()}
    assert spread["best"] == summary["best"]["part_spread"] and spread["other"]["low"] > 0.05
    # So short a search always helps, but reaches the target for only about one seed in three.
    assert spread["best"]["mean"] < spread["baseline"]["mean"]
    assert summary["targets_met"] == (spread["best"]["high"] <= 0.6 * spread["baseline"]["low"])
    meteor = {name: designs[name]["worth"]["Meteor"]["mean"] for name in ("best", "baseline")}
    assert meteor["best"] < meteor["baseline"]
    bots = [json.dumps(bot) for design in designs.values() for bot in design["bots"]]
    assert len(set(bots)) == len(designs) * FEWEST_BOTS
    assert load_game("knights_and_crosses", tmp_path / "results/study/best.csv").design.size == 11
    write_report(tmp_path / "results/study")
    assert "With freshly evolved bots" in (tmp_path / "results/study/report.html").read_text()


def test_check_measures_with_evolved_bots_if_the_study_evolves_them(cli, here):
    (here / "coin.py").write_text(COIN_GAME + TIMID_BOT)
    objectives = {"skill_reward": {"smart": "timid", "dummy": "random", "at_least": 0}}
    study = {"kind": "balance", "game": "coin.py", "objectives": objectives}
    evolve = {"population": 12, "generations": 3, "rounds": 2, "games": 20}
    for keys, code, verdict in (({}, 1, "missed"), ({"evolve": evolve}, 0, "met")):
        done = cli("check", write_study(here, study | keys), "--games", 1200, "--json")
        assert done[0] == code and json.loads(done[1])["targets"][0][verdict], done


def test_stand_ins_get_a_batch_each_however_the_games_are_cut():
    game = load_game("pig")
    table, bots = table_for(game), [load_bot(f"hold:at={at}", game) for at in (20, 5, 30)]
    length = {"": load_objective("target_length:bot=(hold:at=20)", game)}
    meter = StandIns(game, length, bots[0], bots[1:])
    whole, start, rest = (
        batch_tallies(meter, table, 1, 100, 1, span) for span in ((0, 100), (0, 7), (7, 93))
    )
    assert whole[0][""].sums == start[0][""].sums + rest[0][""].sums
    for batch, bot in enumerate(bots[1:]):
        alone = Meter(game, {"": load_objective(f"target_length:bot=({bot})", game)})
        assert whole[batch][""].sums == alone.tallies(table, 1, 50 * batch, 50)[""].sums


def test_evolving_needs_an_objective_with_a_bot(tmp_path):
    (tmp_path / "cards.csv").write_text(CARDS)
    with pytest.raises(InputError, match=r"evolve.*an objective that names a bot"):
        run_study(tmp_path, STUDY | {"objectives": {"edits": {}}, "evolve": True})
