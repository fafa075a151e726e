"""What reports say, read from their pages' blocks."""

import html
import re
from collections import defaultdict

import pytest

import shapes
from evenhand.kinds.playtest.summary import PlaytestSummary
from evenhand.kinds.playtest.work import Playtest
from evenhand.pipeline.reporting import page_of
from evenhand.report.rendering import render
from evenhand.report.words import interval, percent, rates, rounded
from helpers import ROOT, run_study
from reports import STUDIES, write_named_deck
from shapes import game_file


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_leads_with_its_verdict_and_has_its_sections_in_order(tmp_path, name):
    study, in_order, anywhere = STUDIES[name]
    write_named_deck(tmp_path)
    run_study(tmp_path, study)
    page, summary = page_of(tmp_path / "results/study")
    text = html.unescape(render(page, summary, defaultdict(str)).partition("<main>")[2])
    places = [text.index(words) for words in in_order]
    assert places == sorted(places) and in_order[0] in page.verdict
    assert all(words in text for words in anywhere)


@pytest.mark.parametrize(
    ("game", "keys", "verdict", "telling"),
    [
        (
            shapes.EvenTeamWins,
            {},
            r"Players 1 and 3 win 100%",
            "Players 1 and 3 win in 1 action.",
        ),
        (
            shapes.Podium,
            {"bots": ["fixed"]},
            r"Player 1 wins 50% of games, not a fair 33%",
            "Players 1 and 2 share the win, 5 to 5 to 1, in 1 action.",
        ),
        (
            shapes.OrchardForScore,
            {"bots": ["fixed:n=4"]},
            r"The bot scores 12, on a scale of 3 to 18\.",
            "Scored 12 after 3 actions.",
        ),
        (
            shapes.Hunt,
            {"games": 20_000},
            r"Each side wins its fair share",
            ("Players 2 and 3 win in 1 action.", "Player 1 wins in 1 action."),
        ),
        (
            "flood.py",
            {"bots": ["random"]},
            r"The team wins [\d.]+% of games, not 60%: it is too hard for these bots\.",
            "Lost after",
        ),
    ],
)
def test_a_playtest_speaks_of_the_games_own_shape(tmp_path, game, keys, verdict, telling):
    name = str(ROOT / "examples" / game) if isinstance(game, str) else game_file(tmp_path, game)
    study = {"kind": "playtest", "game": name, "games": 400, "ladder": False, "skills": []}
    summary = run_study(tmp_path, study | keys)
    assert re.match(verdict, Playtest.page(PlaytestSummary.model_validate(summary)).verdict)
    assert summary["replays"][0]["outcome"].startswith(telling)


def test_figures_are_rounded_to_their_intervals():
    assert percent({"mean": 0.6382, "low": 0.6251, "high": 0.6513}) == "64% (63 to 65)"
    assert interval({"mean": 0.45321, "low": 0.4511, "high": 0.4553}) == "0.453 (0.451 to 0.455)"
    assert interval({"mean": 34.0, "low": 34.0, "high": 34.0}) == "34"


def test_a_sentence_has_only_the_digits_that_tell_its_figures_apart():
    assert rates(0.2412, 0.6781) == ["24%", "68%"]
    assert rates(0.5317, 0.5262) == ["53.2%", "52.6%"]
    assert rounded(4.0) + rounded(0.03141) + rounded(1234.5, 0) == ["4", "0.031", "1,234", "0"]
