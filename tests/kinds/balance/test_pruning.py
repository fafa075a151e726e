"""Every edit of a fix earns its place."""

import numpy as np

from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.balance.pruning import Pruner
from evenhand.pipeline.run import open_run
from helpers import SMALL_BALANCE, write_deck

# Every card is best at something, but for the last two, which all the others beat.
TWO_DUDS = np.array([[10 + n, 30 - n, 20] for n in range(8)] + [[1, 2, 1], [2, 1, 1]], float)


def kept(folder, edits):
    """Those of a fix's edits, by card and category, that pruning leaves."""
    write_deck(folder / "deck.csv", TWO_DUDS.astype(int))
    objectives = {"dominated_pairs": {"at_most": 0}, "edits": {}}
    study = SMALL_BALANCE | {"design": "deck.csv", "objectives": objectives}
    study["bounds"] = {"*": {"low": 0, "high": 40}}
    method, fixed = open_run(study, folder).kind.method, TWO_DUDS.copy()
    for place, value in edits.items():
        fixed[place] = value
    brief, games = method.brief, method.players.budget.by_goal(100)
    pruner = Pruner(brief, method.measurer, brief.goals, games)
    left = pruner.pruned(Candidate("fix", 1, games, fixed.ravel())).reshape(fixed.shape)
    return {(card, column): left[card, column] for card, column in np.argwhere(left != TWO_DUDS)}


def test_an_edit_that_does_nothing_is_dropped_and_those_that_are_needed_stay(tmp_path):
    needed = {(8, 1): 31, (9, 0): 18}
    assert kept(tmp_path, needed | {(0, 2): 19, (3, 2): 18}) == needed


def test_of_two_edits_that_do_the_same_one_stays(tmp_path):
    left = kept(tmp_path, {(8, 1): 31, (8, 2): 21, (9, 0): 18})
    assert left in ({(8, 1): 31, (9, 0): 18}, {(8, 2): 21, (9, 0): 18})


def test_an_edit_that_helps_stays_although_the_target_is_missed(tmp_path):
    assert kept(tmp_path, {(8, 1): 31, (0, 2): 19}) == {(8, 1): 31}
