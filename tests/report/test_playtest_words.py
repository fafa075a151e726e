"""A playtest's findings about cards, from figures that are set by hand."""

import pytest

from evenhand import Estimate, Noun
from evenhand.kinds.playtest.summary import ActionUse, Ban, PartWorth, PlaytestSummary
from evenhand.kinds.playtest.work import Playtest
from evenhand.report import charts
from helpers import SMALL_PLAYTEST, run_study


def near(mean, reach=0.005):
    return Estimate(mean, mean - reach, mean + reach, 1000)


def card(name, edge, flag="", reach=0.005):
    worth = near(edge, reach)
    return PartWorth(name=name, worth=worth, edge=worth, flag=flag, deals=1000)


@pytest.fixture(scope="module")
def even(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playtest")
    summary = PlaytestSummary.model_validate(run_study(folder, SMALL_PLAYTEST | {"replays": False}))
    for seat in summary.seats:
        seat.win_rate = seat.decided = near(0.5)
    summary.draws, summary.verdicts.seats = Estimate.exact(0), "even"
    summary.noun = Noun("card", "cards")
    return summary


def page_with(summary, **fields):
    return Playtest.page(summary.model_copy(update=fields))


def test_the_card_that_is_furthest_out_leads(even):
    parts = [card("Ogre", 0.17, "strong"), card("Elf", 0.01, "strong"), card("Imp", -0.05, "weak")]
    page = page_with(even, parts=parts)
    assert (page.verdict, page.tone) == ("Ogre is too strong.", "bad")
    assert page.findings[0] == (
        "It adds 17 points more to a player's chance of winning than the average card does."
    )
    assert page.findings[1].startswith("Imp is too weak.")
    assert page.findings[2] == "The seats are even: Player 1 wins 50% of games."


def test_a_card_is_grey_unless_something_is_wrong_with_it(even):
    page = page_with(even, parts=[card("Elf", 0.01), card("Imp", -0.05, "weak")])
    scale = page.sections[0].blocks[1].charts["cards"].to_dict()["layer"][0]["encoding"]["color"]
    assert scale["scale"] == {
        "domain": ["near the average", "too weak"],
        "range": [charts.GREY, charts.ORANGE],
    }


def test_few_games_do_not_clear_the_cards(even):
    page = page_with(even, parts=[card("Elf", 0.03, reach=0.1)])
    doubt = "No card is clearly too strong or too weak, though one could be 13 points out."
    assert doubt in page.findings


def test_a_ban_is_told_as_the_wins_that_are_left(even):
    ban = Ban(kind="part", name="Corsair", loss=near(0.29), flag="needed", deals=1000)
    findings = page_with(even, bans=[ban]).findings
    assert "A player who may not use Corsair wins 21% of games, not 50%." in findings


def test_a_card_that_was_never_played_is_not_called_weak(even):
    never = ActionUse(name="Frost", per_game=near(0, 0), when_open=near(0, 0), recorded_value=None)
    page = page_with(even, parts=[card("Frost", -0.1, "weak")], action_use=[never])
    assert page.verdict.startswith("The seats are even")
    assert "The bot never played Frost, so this says little about it." in page.findings
