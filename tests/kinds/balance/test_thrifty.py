"""The thrifty search, on a game whose odds are known."""

import numpy as np
import pytest

from engines import dice
from evenhand import InputError
from evenhand.pipeline.run import open_run
from evenhand.progress import silent
from helpers import report_on, run_study

# Only the first two of its twelve rows are played.
SHEET = "Name,Bonus\nRed,24\nBlue,8\n" + "".join(f"Spare {n},{10 + n}\n" for n in range(10))
STUDY = {"kind": "balance", "game": "game.yaml", "design": "sheet.csv", "compare_bots": []}
STUDY["objectives"] = {"seat_balance": {"at_most": 0.06}, "edits": {"at_most": 4}}


@pytest.fixture
def folder(tmp_path):
    return dice(tmp_path, sheet=SHEET).parent


def seeker(folder, seed):
    method = open_run(STUDY | {"budget": 60_000, "seed": seed}, folder).kind.method
    return method.search.seeker(method.survey.run(silent, lambda finding: None).reference)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_finds_the_one_edit_that_matters(folder, seed):
    *_, last = seeker(folder, seed).heats({})
    red, blue, *spares = last.leader
    assert abs(red - blue) <= 3 and (red == 24 or blue == 8) and spares == list(range(10, 20))


def test_it_goes_on_from_a_checkpoint_as_if_it_had_not_stopped(folder):
    whole, seen = list(seeker(folder, 1).heats({})), {}
    next(seeker(folder, 1).heats(seen))
    rest = list(seeker(folder, 1).heats(seen))
    assert [heat.games for heat in rest] == [heat.games for heat in whole[1:]]
    assert np.array_equal(rest[-1].leader, whole[-1].leader)


@pytest.mark.parametrize("budget", [2000, 20_000])
def test_the_engine_plays_what_the_report_says_and_no_more_than_the_budget(folder, budget):
    dice(folder, 'print(file=open("games.log", "a"))', sheet=SHEET)
    open_run(STUDY, folder).kind.method.players.budget.final  # noqa: B018  (its speed is measured)
    (folder / "games.log").write_text("")
    run_study(folder, STUDY | {"budget": budget})
    played = len((folder / "games.log").read_text())
    assert played <= budget
    assert f"played {played:,} games of its budget of {budget:,}" in report_on(folder)


def test_it_is_the_default_for_an_engine_and_not_for_a_quick_game(folder):
    assert open_run(STUDY, folder).kind.method.brief.budget
    quick = {"kind": "balance", "game": "pig", "objectives": {"seat_balance": {"at_most": 0.02}}}
    assert not open_run(quick, folder).kind.method.brief.budget


@pytest.mark.parametrize("keys", [{"budget": 10}, {"budget": 9000, "optimizer": {"name": "nsga2"}}])
def test_a_budget_that_cannot_be_kept_is_refused(folder, keys):
    with pytest.raises(InputError, match="budget"):
        run_study(folder, STUDY | keys)
