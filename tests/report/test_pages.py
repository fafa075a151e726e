"""Reports as real Chromium shows them."""

import pytest

from evenhand.pipeline.reporting import write_report
from evenhand.report.words import interval, percent
from helpers import SMALL_BALANCE, run_study, write_deck

NAMES = ["</script><script>document.title='x'</script>", "=1+1", "a.b[0] {{ 1 }} &amp;", "Ü'ber"]
DECK = {"game": "top_trumps", "design": "deck.csv"}
STUDIES = {
    "balance": (
        SMALL_BALANCE | DECK | {"compare_bots": ["greedy"]},
        ["meets every target", "Baseline against best", "The Pareto front", "Convergence"],
        ["Search scores against fresh scores", "The result under each bot", *NAMES],
    ),
    "missed": (
        SMALL_BALANCE
        | {"objectives": {"closeness": {"bot": "random", "at_most": 0.01}}, "runs": 2},
        ["No design on the front meets every target", "closeness is only noise"],
        ["Over all designs on the fronts"],
    ),
    "playtest": (
        DECK | {"kind": "playtest", "games": 100, "ladder": {"doublings": 1}},
        ["first player", "At each skill level", "Does skill pay?", "How games go", "Action use"],
        ["What each part is worth", "Restricted play", *NAMES],
    ),
    "sweep": (
        {"kind": "tournament", "game": "pig", "bots": ["hold", "random"], "games": 50}
        | {"sweep": {"rules.head_start": [0, 50]}},
        ["rules.head_start", "The effect of rules.head_start", "Ratings", "Head to head"],
        [],
    ),
    "evolve": (
        {"kind": "evolve", "game": "pig", "population": 6, "generations": 3, "fresh_games": 100},
        ["The evolved champion", "By generation"],
        [],
    ),
}


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_works_offline_and_names_stay_text(browser, tmp_path, name):
    study, in_order, anywhere = STUDIES[name]
    write_deck(tmp_path / "deck.csv", [[1, 9, 4], [5, 5, 6], [8, 2, 1], [3, 3, 9]], NAMES)
    run_study(tmp_path, study)
    out = tmp_path / "results/study"
    write_report(out)
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((out / "report.html").as_uri())
    text = page.text_content("main")
    places = [text.index(words) for words in in_order]
    assert places == sorted(places) and in_order[0] in page.inner_text("h1")
    assert all(words in text for words in anywhere)
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("script").count() == 0
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert min(widths) > 100
    assert len(widths) == len(list(out.glob("charts/*.svg"))) == len(list(out.glob("charts/*.png")))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_figures_are_rounded_to_their_intervals():
    assert percent({"mean": 0.6382, "low": 0.6251, "high": 0.6513}) == "64% (63 to 65)"
    assert interval({"mean": 0.45321, "low": 0.4511, "high": 0.4553}) == "0.453 (0.451 to 0.455)"
    assert interval({"mean": 34.0, "low": 34.0, "high": 34.0}) == "34"
