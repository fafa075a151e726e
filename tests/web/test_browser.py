"""Play and replays in real Chromium, by mouse clicks."""

import json
import os
import random

import pytest

from browsing import PHONE, click_something, look, moves_logged, my_turn, sign_in
from evenhand.pipeline.reporting import write_report
from helpers import SMALL_PLAYTEST, run_study, write_deck
from serving import GAMES, PATIENCE, Server

TRAP = "<script>window.sprung=1</script>"
IMAGE = '"><img src=x onerror="sprung=1">'
SHORTER = {
    "catan": {"players": "3", "victory_points": "5"},
    "monsters_of_darwin": {"sessions_to_win": "2"},
}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_by_clicks_and_replayed(server, visit, cli, tmp_path, game):
    page, rng, clicks = sign_in(visit(server.url), f"Ada {game}", game), random.Random(1), 0
    for option, value in {} if os.environ.get("SCREENSHOTS") else SHORTER.get(game, {}).items():
        page.evaluate("document.getElementById('rules').open = true")
        page.select_option(f"[name={option}]", value)
    if game == "catan":  # the gentle bot never uses the bank, so against chance nobody may win
        page.select_option("#opponent", label="Strong bot")
    page.click("#join")
    my_turn(page)
    assert len(page.inner_text("#goal")) > 15 and page.locator("#guide-rules li").first.is_visible()
    while click_something(page, rng):
        clicks += 1
        if clicks == 7:
            my_turn(page)
            look(page, f"{game}-play")
    assert clicks and "Your rating is" in page.inner_text("#result")
    assert page.is_hidden("#notice")
    trace = server.trace(page.get_attribute("#watch", "href").removeprefix("replay/"))
    steps = len(trace["steps"])
    assert moves_logged(page) == steps
    assert page.locator("#log .outcome").count() and any(s["outcome"] for s in trace["steps"])
    (tmp_path / "t.json").write_text(json.dumps(trace))
    assert cli("replay", tmp_path / "t.json", "--out", tmp_path / "t.html")[0] == 0
    page = visit((tmp_path / "t.html").as_uri(), offline=True)
    page.wait_for_selector("#board > *")
    start = page.inner_html("#board")
    page.fill("#scrub", str(steps * 2 // 3))
    assert page.inner_html("#board") != start
    look(page, f"{game}-replay")
    page.keyboard.press("End")
    assert page.text_content("#outcome") == trace["steps"][-1]["outcome"]
    assert page.inner_text("#counter") == f"{steps} / {steps}"
    assert [*map(float, page.locator(".score").all_inner_texts())] == pytest.approx(
        trace["scores"], abs=0.01
    )


def test_two_browsers_are_matched_and_finish_knights_and_crosses(server, visit):
    first = sign_in(visit(server.url), "Grace", "knights_and_crosses")
    first.select_option("#opponent", label="Other people")
    first.click("#join")
    first.wait_for_selector("#waiting")
    second = sign_in(visit(server.url, PHONE), "Alan", "knights_and_crosses")
    second.wait_for_selector("#open-games :text('Grace')")
    look(second, "lobby")
    second.click("#open-games .row:has-text('Grace') button")
    pages, rng, clicks = [first, second], random.Random(1), 0
    while not all(page.is_visible("#result") for page in pages):
        for page in pages:
            if page.is_visible("#board.live") and click_something(page, rng):
                clicks += 1
                if clicks == 6:  # a reload loses neither the seat nor the log
                    page.reload()
                    page.wait_for_selector("#log li")
    assert first.get_attribute("#watch", "href") == second.get_attribute("#watch", "href")
    assert moves_logged(first) == moves_logged(second) > 4
    with first.context.expect_page(timeout=PATIENCE * 1000) as opened:
        first.click("#watch")
    opened.value.wait_for_selector("#players :text('Alan')")
    for page in pages:
        page.click("#again")
    for page in pages:
        page.wait_for_selector("#result", state="hidden")
        page.wait_for_selector("#players :text('Grace')")


def test_names_and_cards_stay_text(visit, tmp_path):
    names = [TRAP, IMAGE, "</svg></text>&amp;", "{{ 1 }}", "a", "b"]
    write_deck(tmp_path / "deck.csv", [[n, 9 - n] for n in range(6)], names)
    with Server(tmp_path, "top_trumps", "--design", "deck.csv") as server:
        other = server.client(IMAGE)
        other.send("join", game="top_trumps")
        page = sign_in(visit(server.url), TRAP, "top_trumps")
        page.click("#open-games button")
        other.until("view")
        other.send("leave")
        while click_something(page, random.Random(1)):
            pass
        replay = visit(server.url + page.get_attribute("#watch", "href"))
        assert TRAP in replay.wait_for_selector("#board svg").text_content()
        assert all(
            TRAP in p.inner_text("#players") and IMAGE in p.inner_text("#players")
            for p in (page, replay)
        )
        page.click("#back")
        assert TRAP in page.wait_for_selector("#ratings tr.me").inner_text()
        for each in (page, replay):
            assert each.evaluate("[window.sprung, document.images.length]") == [None, 0]
            assert each.locator("main script").count() == 0


def test_every_control_of_a_replay(visit, cli, here):
    cli("simulate", "top_trumps", "--bot", "rank", "--games", 1, "--traces", ".")
    cli("replay", "game-00000.json")
    trace = json.loads((here / "game-00000.json").read_text())
    page, last = visit((here / "game-00000.html").as_uri(), offline=True), len(trace["steps"])
    page.wait_for_selector("#board svg")

    def step():
        return int(page.inner_text("#counter").split()[0])

    for key, expected in (
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageDown", 4),
        ("PageUp", 2),
        ("End", last),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        assert step() == expected
    for button, expected in (("#next", 1), ("#end", last), ("#back", last - 1), ("#first", 0)):
        page.click(button)
        assert step() == expected
    hands = [line.split("; ")[1].split(", ") for line in trace["start"]["shown"].split("\n")[1:]]
    for view, sees in enumerate(([True, True], [True, False], [False, True])):
        page.select_option("#view", index=view)
        shown = page.text_content("#board").replace(" ", "")  # a name may be on two lines
        assert [hand[0].replace(" ", "") in shown for hand in hands] == sees
    page.select_option("#round", label="Round 6")
    assert step() == 10 and trace["steps"][9]["said"] in page.inner_text("#log .now")
    page.click("#log li:not(.round) >> nth=2")
    assert step() == 3
    page.click("#chart")
    assert abs(step() - last / 2) <= 2
    page.select_option("#speed", label="16×")  # noqa: RUF001
    page.click("#play")
    page.wait_for_selector(f"#counter:text('{last} / {last}')")
    assert "wins" in page.inner_text("#status")


def test_a_reports_link_opens_its_game(visit, tmp_path):
    run_study(tmp_path, SMALL_PLAYTEST)
    write_report(tmp_path / "results/study")
    page = visit((tmp_path / "results/study/report.html").as_uri(), offline=True)
    page.click("text=The most lopsided game")
    assert "totals: 0, 0" in page.wait_for_selector("#board pre").inner_text()
