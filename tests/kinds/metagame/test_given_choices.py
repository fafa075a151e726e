"""Factions and named decks, against odds that are known exactly."""

import json
from itertools import chain

import numpy as np
import pytest

import known_odds as known
from evenhand import InputError
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.matchups import Matchups
from evenhand.kinds.metagame.simulator import Pilot, Version
from evenhand.pipeline.reporting import page_of, write_report
from evenhand.stats.equilibrium import alpha_rank, cycles, nash
from helpers import ROOT, bears_out, run_study

PICK = {"kind": "metagame", "game": "factions.py", "pick": ["first", "second"], "bot": "random"}


@pytest.fixture
def folder(here):
    (here / "factions.py").write_text(known.FACTIONS)
    return here


def test_the_shared_factions_have_their_exact_odds_and_a_third_each(tmp_path):
    if not (game := ROOT.parent / "shared/cases/advice/factions.py").exists():
        pytest.skip("../shared/cases is not here")
    summary = run_study(tmp_path, PICK | {"game": str(game), "games": 4000})
    assert summary["matchups"]["names"] == ["elf", "orc", "undead"]
    for row, leads in zip(
        summary["matchups"]["points"], ([0, 2, -2], [-2, 0, 2], [2, -2, 0]), strict=True
    ):
        for cell, lead in zip(row, leads, strict=True):
            assert bears_out(cell, round(known.faction_odds(lead), 9))
    assert all(bears_out(share, 1 / 3) for share in summary["equilibrium"].values())
    assert summary["cycles"] == [["elf", "orc", "undead"]]
    write_report(out := tmp_path / "results/study")
    assert page_of(out)[0].verdict.startswith("No choice dominates: elf beats orc")
    assert summary["replays"] and (out / "charts/match-ups.svg").exists()


def test_a_faction_that_beats_both_others_crowds_them_out(folder):
    summary = run_study(folder, PICK | {"rules": {"orc_bonus": 3}, "games": 1000})
    assert summary["equilibrium"]["orc"] == {"mean": 1, "low": 1, "high": 1}
    assert [c["verdict"] for c in summary["choices"]] == ["dominant", "dead", "dead"]
    assert page_of(folder / "results/study")[0].verdict.startswith(
        "orc crowds out every other choice"
    )


def test_too_few_games_are_not_called_a_verdict(folder):
    summary = run_study(folder, PICK | {"games": 8})
    assert "unclear" in {choice["verdict"] for choice in summary["choices"]}


def test_three_seats_are_ranked_by_alpha_rank(folder):
    three = PICK | {"pick": ["first", "second", "third"], "games": 1200}
    even = run_study(folder, three | {"rules": {"players": 3}})
    assert even["method"] == "alpha-rank"
    assert all(0.2 < share["mean"] < 0.5 for share in even["equilibrium"].values())
    uneven = run_study(folder, three | {"rules": {"players": 3, "orc_bonus": 3}})
    assert uneven["equilibrium"]["orc"]["low"] > 0.95


def test_a_learned_bot_pilots_a_game_that_names_none(folder):
    summary = run_study(folder, PICK | {"bot": "learned:training=0.02", "games": 600})
    assert summary["cycles"] == [["elf", "orc", "undead"]]


@pytest.mark.parametrize("seed", range(20))
def test_the_equilibrium_is_that_of_linear_programming(seed):
    count = 2 + seed
    edge = np.triu(np.random.default_rng(seed).uniform(-0.4, 0.4, (count, count)), 1)
    table = 0.5 + edge - edge.T
    assert nash(table) == pytest.approx(known.exact_equilibrium(table), abs=1e-7)


def test_alpha_rank_of_two_choices_is_the_ratio_of_their_fixation_chances():
    shares = alpha_rank(np.array([[0.5, 0.51], [0.49, 0.5]]))
    assert shares[0] / shares[1] == pytest.approx(np.exp(49 * 0.02))


def test_a_cycle_may_be_longer_than_three():
    beats = np.roll(np.eye(4, dtype=bool), 1, axis=1)
    assert cycles(beats, np.ones(4)) == [[0, 1, 2, 3]]
    assert cycles(np.triu(np.ones((4, 4), bool), 1), np.ones(4)) == []


def test_intervals_cover_the_exact_table_and_shares():
    hits = []
    for seed in range(20):
        table = known.exact_table(rules := {"units": 6, "draw": seed}, np.eye(6), np.eye(6))
        shares = known.exact_equilibrium(table)
        found = known.explored(rules=rules, games=2000, seed=seed)
        estimates = [*chain(*found.matchups.points), *found.equilibrium.values()]
        truths = np.round([*table.ravel(), *shares], 9)
        hits += [
            e.low <= x <= e.high for e, x in zip(estimates, truths, strict=True) if e.low < e.high
        ]
    assert 0.88 <= np.mean(hits) < 1


def test_games_go_to_the_choices_that_may_be_played():
    rules = {"units": 30, "strength": 0.4}
    simulator = known.metagame_run(rules=rules).kind._brief.simulator
    table = Matchups(Contest(simulator, Version(), Pilot(spec="random")), 1)
    for choice in np.eye(30, dtype=int):
        table.add(choice)
    table.play(400_000)
    played = known.exact_equilibrium(known.exact_table(rules, np.eye(30), np.eye(30))) > 0
    assert simulator.games == pytest.approx(400_000, rel=0.01)
    assert table.deals[played].mean() > 5 * table.deals[np.ix_(~played, ~played)].mean()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"pick": None}, "as in `pick: [first, second]`"),
        ({"pick": ["first"]}, "a different rules option for each seat"),
        ({"pick": ["first", "secnod"]}, "Did you mean 'second'?"),
        ({"pick": ["first", "orc_bonus"]}, "do not have one short list of values"),
        ({"choices": ["elf", "dwarf"]}, "first cannot be 'dwarf'"),
        ({"choices": ["elf", "elf"]}, "all different"),
        ({"decks": ["a.txt"]}, "does not go with `pick`"),
        ({"game": "match3", "pick": None}, "does not say what a seat may bring"),
    ],
)
def test_a_study_that_cannot_be_played_says_why(folder, keys, said):
    with pytest.raises(InputError) as error:
        run_study(folder, PICK | keys)
    assert said in str(error.value)


def test_a_sweep_compares_the_metagames_of_its_settings(folder):
    summary = run_study(folder, PICK | {"games": 600, "sweep": {"rules.orc_bonus": [0, 3]}})
    effects = {each["figure"]: each["test"] for each in summary["comparison"]["by_setting"]}
    assert effects["top_win_rate"]["matters"]


def test_diff_tells_what_a_patch_does(folder, cli):
    for name, bonus in (("old", 3), ("new", 0)):
        (folder / f"{name}.csv").write_text(f"option,value\norc_bonus,{bonus}\n")
    command = ["diff", "old.csv", "new.csv", "--game", "factions.py", "--bot", "random"]
    command += ["--pick", "first", "--pick", "second", "--games", 1000]
    code, out, errors = cli(*command)
    assert code == 0, errors
    assert "The patch evens the metagame" in out and "orc from 100% to 3" in out
    assert "Choices worth playing: 3, not 1." in out and "orc bonus is now 0" in out
    assert (folder / "results/old-to-new/charts/shares-before-and-after.svg").exists()
    patch = json.loads((folder / "results/old-to-new/summary.json").read_text())["patch"]
    assert patch["before"]["equilibrium"]["orc"]["mean"] == 1
