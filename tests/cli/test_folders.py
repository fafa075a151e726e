"""Where results go when no folder is named."""

import shutil
from pathlib import Path

import pytest

from evenhand.cli import drafting
from evenhand.cli.folders import folder_for_design, folder_for_study
from evenhand.pipeline import locking
from evenhand.pipeline.layout import Results
from helpers import SMALL_PLAYTEST, run_study, write_deck


class Drafted(BaseException):
    """An `Exception` from here would be taken for a slip in a user's code."""


@pytest.fixture
def drafted(here, cli, monkeypatch):
    """Gives the folder that `evenhand balance` would run a new deck's study in."""

    def stop(studies, folder, jobs):
        raise Drafted(folder)

    def balance(name):
        (here / name).parent.mkdir(exist_ok=True)
        write_deck(here / name, [[1, 9], [5, 5], [8, 2], [3, 3]])
        with pytest.raises(Drafted) as stopped:
            cli("balance", name, "--game", "top_trumps")
        return stopped.value.args[0].as_posix()

    monkeypatch.setattr(drafting, "run_studies", stop)
    monkeypatch.setattr("evenhand.jobs.workers.WORKERS.start", lambda count: None)
    return balance


def test_designs_with_one_stem_each_keep_a_folder(drafted):
    names = ["a/deck.csv", "b/deck.csv", "a/deck.txt"]
    folders = ["results/deck", "results/deck-2", "results/deck-3"]
    assert list(map(drafted, names)) == list(map(drafted, names)) == folders
    shutil.rmtree("results/deck")
    assert drafted("b/deck.csv") == "results/deck-2"


def test_a_study_and_a_design_with_one_stem_do_not_collide(drafted, here):
    drafted("deck.csv")
    assert folder_for_study(Path("deck.yaml")) == Path("results/deck-2")
    run_study(here, SMALL_PLAYTEST, "coin")
    assert folder_for_study(Path("coin.yaml")) == Path("results/coin")
    assert folder_for_design(Path("coin.csv")) == Path("results/coin-2")


def test_a_refused_command_leaves_the_live_runs_study_alone(drafted, cli, monkeypatch):
    study = Path(drafted("deck.csv"), "study.yaml")
    before, live = study.read_bytes(), locking._HELD
    monkeypatch.setattr(locking, "_HELD", {})
    code, _, errors = cli("balance", "deck.csv", "--game", "top_trumps", "--seed", 2)
    assert Results(study.parent).cache.resolve() / "lock" in live
    assert code == 2 and "another run" in errors and study.read_bytes() == before
