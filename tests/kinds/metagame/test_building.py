"""Players' search for decks."""

import os
import signal
import subprocess
import time

import numpy as np
import pytest

import known_odds as known
from evenhand import load_game
from evenhand.engine.notes import Notes
from evenhand.kinds.metagame.archetypes import Built, grouped
from evenhand.kinds.metagame.simulator import Bouts, Pilot, Version
from evenhand.loading.decks import load_decks, with_pool
from evenhand.pipeline.reporting import page_of, write_report
from evenhand.pipeline.store import decode, encode
from helpers import EVENHAND, ROOT, evenhand, run_study, tables, write_study

SMALL = {"search_games": 4000, "games": 4000}
EXPANSION = ROOT / "config/designs/knights_expansion.csv"


@pytest.mark.parametrize("seed", [1, 2])
def test_no_deck_of_a_listed_pool_gains_much_on_the_field(seed):
    rules = {"units": 7, "size": 3, "most": 2, "draw": seed}
    found = known.explored(rules=rules, seed=seed, **SMALL)
    assert known.exploitability(rules, found) <= 0.02
    assert sum(share.mean for share in found.equilibrium.values()) == pytest.approx(1)


def test_decks_that_differ_only_in_their_filling_are_one_archetype():
    worth = np.array([9, 8, 7, 1, 1, 1.0])
    decks = [[2, 2, 0, 2, 2, 0], [2, 2, 0, 0, 1, 3], [2, 0, 2, 2, 2, 0]]
    groups = grouped([Built.of(np.array(deck), worth) for deck in decks])
    assert [[each.deck.tolist() for each in group] for group in groups] == [decks[:2], decks[2:]]


def test_the_planted_pair_is_named_and_its_deck_beats_the_stock_one(tmp_path):
    study = {"kind": "metagame", "game": "knights_and_crosses", "design": str(EXPANSION)}
    keys = {"bot": "evaluator", "search_games": 8000, "games": 500, "rounds": 1, "archetypes": 2}
    summary = run_study(tmp_path, study | keys)
    assert summary["building"]["pairs"][0]["cards"] == ["Masons", "Quarry"]
    assert summary["opinions"][0]["best_against_stock"]["low"] > 0.5
    write_report(out := tmp_path / "results/study")
    assert page_of(out)[0].findings[0].startswith("Together, Masons and Quarry add")
    game = with_pool(load_game("knights_and_crosses", EXPANSION))
    names = [deck.name for deck in load_decks(["decks.csv"], game, out)]
    assert names == [choice["name"] for choice in summary["choices"]]


def test_a_killed_study_resumes_and_gives_the_same_on_any_number_of_cores(tmp_path):
    rules = {"units": 7, "size": 3, "most": 2}
    study = {"kind": "metagame", "game": known.__file__, "bot": "random", "rules": rules}
    path = write_study(tmp_path, study | {"search_games": 1500, "games": 500, "replays": False})
    env = os.environ | {"EVENHAND_CHECKPOINT_SECONDS": "0.3"}
    command = [*EVENHAND, "run", path, "--out", tmp_path / "killed", "-j", "2"]
    process = subprocess.Popen(command, env=env, start_new_session=True, stderr=subprocess.DEVNULL)
    while not any((tmp_path / "killed").rglob("checkpoints/[!.]*")):
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert "Resuming from a checkpoint" in evenhand(*command[len(EVENHAND) :]).stderr
    run_study(tmp_path, study | {"search_games": 1500, "games": 500, "replays": False})
    assert tables(tmp_path / "killed") == tables(tmp_path / "results/study")


def test_another_process_can_play_a_share_of_the_games():
    """One that fails there is played here in silence, so no result would show it."""
    run = known.metagame_run()
    version, pilot = Version(values=(1.0, 2.5)), Pilot(spec="random")
    arrays = {"choices": np.eye(10, dtype=int), "layouts": np.array([[0, 1], [1, 0]])}
    arrays |= {"groups": np.array([[2, 3]]), "deals": np.array([50]), "seeds": np.array([7])}
    bouts = Bouts(version=version, pilot=pilot, **arrays)
    here = run.kind._brief.simulator.play(bouts)
    assert (decode(run.crew.answer("Simulator._play", encode(bouts, Notes()))).rows == here).all()
