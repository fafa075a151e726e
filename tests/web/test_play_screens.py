"""What the play page does with a double click, a reload, a restart, the keyboard and Back."""

import random
import re
import select
import socket
import socketserver
import threading
from contextlib import suppress

import pytest

from browsing import BROWSERS, WIDTHS, finish, look, moves_logged, my_turn, sign_in, start
from helpers import COIN_GAME, ROOT
from serving import Server


def meet(visit, url, game, names, **options):
    """People at one table, by seat."""
    pages = [start(visit(url), name, game, "Other people", **options) for name in names]
    for page in pages:
        page.wait_for_selector("#players li")
    return sorted(pages, key=lambda page: page.evaluate("table.seat"))


@WIDTHS  # Playwright cannot make Firefox count a second click
def test_a_double_click_on_roll_the_dice_makes_one_move(server, visit, name, device):
    page = start(visit(server.url), name, "catan", players=3)
    roll = page.locator("#buttons :text('Roll the dice')")
    while my_turn(page) and not roll.count():
        page.locator("#buttons :text('Refuse'), #board [data-action]").last.click()
    before = moves_logged(page)
    roll.scroll_into_view_if_needed()
    box = roll.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
    page.evaluate("document.addEventListener('click', e => (window.clicks ??= []).push(e.detail))")
    if device == "phone":
        for _ in range(2):
            page.touchscreen.tap(box["x"] + box["width"] * 0.8, box["y"] + box["height"] / 2)
            page.wait_for_timeout(80)
    else:
        for count in (1, 2):  # with time for the next buttons to appear
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            page.wait_for_timeout(120)
    page.wait_for_timeout(300)
    seat = page.evaluate("table.seat") + 1
    mine = [
        line
        for line in page.locator("#log li:not(.round)").all_inner_texts()[before:]
        if line.startswith(f"Player {seat}:")
    ]
    assert len(page.evaluate("clicks")) == 2
    assert len(mine) == 1 and "rolls the dice" in mine[0]


@WIDTHS
def test_an_idle_player_gets_a_countdown_and_both_are_told_of_the_forfeit(visit, tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME)
    with Server(tmp_path, "coin.py", "--set", "bonus=1000", "--turn-limit", 4) as server:
        stays, idles = meet(visit, server.url, "coin", ["Ada", "Ben"])
        stays.click("#buttons button")
        assert re.match(
            r"Move within \d seconds?, or a bot",
            idles.wait_for_selector("#clock:has-text('Move within')").inner_text(),
        )
        assert "a bot takes the seat of" in stays.inner_text("#clock")
        look(idles, "countdown")
        finish([stays], random.Random(1))
        idles.wait_for_selector("#result")
        assert idles.inner_text("#status").startswith("You forfeited") and "(-" in idles.inner_text(
            "#rating"
        )
        assert re.fullmatch(
            r"You win! (Ada|Ben) \(Player 2\) forfeited\.", stays.inner_text("#status")
        )
        assert server.trace(stays.get_attribute("#watch", "href")[7:])["winners"] == [1]
        look(idles, "forfeit")
        for page, verdict in ((stays, "won"), (idles, "forfeited")):
            page.click("#back")
            page.wait_for_selector(f"#past-games :text('Coin: {verdict}')")


@BROWSERS
def test_a_reload_keeps_the_wait_and_the_result_and_past_games_are_listed(server, visit, name):
    first = start(visit(server.url), name, "tic_tac_toe", "Other people")
    first.wait_for_selector("#waiting")
    first.reload()
    first.wait_for_selector("#waiting")
    second = sign_in(visit(server.url), f"{name} too", "pig")
    second.click(f"#open-games .row:has-text('{name}') button")
    finish([first, second], random.Random(1))
    shown = [first.inner_text(part) for part in ("#status", "#result", "#log")]
    replay = first.get_attribute("#watch", "href")
    first.reload()
    first.wait_for_selector("#result")
    assert [first.inner_text(part) for part in ("#status", "#result", "#log")] == shown
    assert first.get_attribute("#watch", "href") == replay
    second.click("#back")  # its lobby was last on another game
    assert second.wait_for_selector("#past-games a").get_attribute("href") == replay
    assert second.inner_text("#board-title") == "Tic Tac Toe leaderboard"
    second.wait_for_selector("#ratings tr.me")
    look(second, "past-games")


@WIDTHS
def test_the_lobby_offers_a_gentle_bot_first_in_plain_words(visit, tmp_path):
    with Server(tmp_path) as server:  # with no other test's names on its leaderboard
        page = sign_in(visit(server.url), "Ada", "top_trumps")
    labels = page.locator("#opponent option").all_inner_texts()
    assert labels[:2] == ["Gentle bot", "Strong bot"] and page.input_value("#opponent") == "greedy"
    assert "Published greedy bot, which sees hidden cards" in labels
    assert not re.search("_|peeks|Elo|mcts", page.inner_text("#lobby"))


@BROWSERS
def test_both_players_go_on_from_the_same_position_after_kill_9(visit, tmp_path):
    with Server(tmp_path, "knights_and_crosses") as server:
        pages = meet(visit, server.url, "knights_and_crosses", ["Ada", "Ben"])
        for step in range(1, 5):
            pages[(step - 1) % 2].click("#board.live [data-action] >> nth=0")
            for page in pages:
                page.wait_for_selector(f"#log li:not(.round) >> nth={step - 1}")
        my_turn(pages[0])
        before = [(page.inner_html("#board"), page.inner_text("#log")) for page in pages]
        server.process.kill()
        for page in pages:
            page.wait_for_selector("#notice")
            page.evaluate("document.getElementById('board').replaceChildren()")
    with Server(tmp_path, "knights_and_crosses", "--port", server.port):
        for page in pages:
            page.wait_for_selector("#board svg")
        my_turn(pages[0])
        assert [(page.inner_html("#board"), page.inner_text("#log")) for page in pages] == before
        finish(pages, random.Random(1))
        assert all("Your rating is" in page.inner_text("#result") for page in pages)


@BROWSERS
def test_a_whole_game_is_played_with_the_enter_key(server, visit, name):
    page = sign_in(visit(server.url, pace=250), name, "tic_tac_toe")
    page.press("#join", "Enter")
    while my_turn(page):
        assert page.evaluate("document.activeElement.dataset.action")
        page.keyboard.press("Enter")
    assert moves_logged(page) >= 5 and page.evaluate("document.activeElement.id") == "again"


@BROWSERS
def test_back_asks_before_it_leaves_a_game(server, visit, name):
    page, asked = start(visit(server.url), name, "tic_tac_toe"), []
    my_turn(page)
    page.on(
        "dialog", lambda d: asked.append(d.message) or (d.accept() if asked[1:] else d.dismiss())
    )
    page.evaluate("history.back()")
    while not asked or not page.evaluate("history.state"):
        page.wait_for_timeout(20)
    assert "counts as your loss" in asked[0] and page.is_visible("#board.live")
    page.evaluate("history.back()")
    page.wait_for_selector("#lobby")
    assert len(asked) == 2 and page.url == server.url


@BROWSERS
def test_a_replay_follows_capital_v_and_its_address_and_shows_frames(visit, cli, here):
    cli("simulate", "top_trumps", "--bot", "rank", "--games", 1, "--traces", ".")
    cli("replay", "game-00000.json")
    page = visit((here / "game-00000.html").as_uri() + "#step=3")
    page.wait_for_selector("#counter:text('3 /')")
    page.keyboard.press("Shift+V")
    assert page.input_value("#view") == "What Player 1 sees"
    page.evaluate("location.hash = '#step=7'")
    page.wait_for_selector("#counter:text('7 /')")
    page.keyboard.press("ArrowRight")
    assert "Round 4" in page.text_content("#frame") and " in " in page.inner_text("#outcome")
    assert page.inner_text("#outcome") in page.inner_text("#log .now")


@WIDTHS
def test_three_people_share_a_table(server, visit, name):
    pages = meet(visit, server.url, "top_trumps", [f"{name}{x}" for x in "abc"], players=3)
    look(pages[0], "three-people")
    finish(pages, random.Random(1))
    assert len({page.inner_text("#log") for page in pages}) == 1
    winners = server.trace(pages[0].get_attribute("#watch", "href")[7:])["winners"]
    for seat, page in enumerate(pages):
        assert (page.inner_text("#status") == "You win!") == (winners == [seat])


@WIDTHS
def test_partners_are_named_and_win_together(visit, tmp_path):
    with Server(tmp_path, ROOT / "examples/little_whist.py") as server:
        pages = meet(visit, server.url, "little_whist", ["Ada", "Ben", "Cy", "Di"])
        assert pages[1].inner_text("#goal").endswith("You win or lose with Player 4.")
        finish(pages, random.Random(1))
        won = [page.inner_text("#status") == "You win!" for page in pages]
        assert won in ([True, False] * 2, [False, True] * 2)
        assert pages[0].inner_text("#log").count("takes the trick") == 3
        look(pages[0], "teams")


class Relay(socketserver.BaseRequestHandler):
    """It puts its target's address in Host, as nginx does."""

    def handle(self):
        port = self.server.target
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as target:
            other = {self.request: target, target: self.request}
            while data := (source := select.select([*other], [], [])[0][0]).recv(65536):
                host = b"\r\nHost: 127.0.0.1:%d" % port
                other[source].sendall(re.sub(rb"\r\nHost: [^\r]+", host, data))


@pytest.fixture
def proxy():
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads = True
        threading.Thread(target=relay.serve_forever).start()
        yield relay
        relay.shutdown()


@WIDTHS
def test_a_game_is_played_and_replayed_through_a_proxy(proxy, visit, tmp_path):
    url = f"http://localhost:{proxy.server_address[1]}"
    with Server(tmp_path, "tic_tac_toe") as server:
        proxy.target = server.port
        assert "connection is lost" in visit(url).wait_for_selector("#notice").inner_text()
    with Server(tmp_path, "tic_tac_toe", "--origin", url) as server:
        proxy.target = server.port
        pages = meet(visit, url, "tic_tac_toe", ["Ada", "Ben"])
        finish(pages, random.Random(1))
        replay = visit(pages[0].evaluate("document.getElementById('watch').href"))
        assert replay.url.startswith(url) and replay.wait_for_selector("#players :text('Ben')")


def test_a_game_that_was_left_joins_the_past_games_and_its_replay_has_plain_names(
    server, visit, name
):
    page = start(visit(server.url), name, "top_trumps")
    my_turn(page)
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#leave")
    page.wait_for_selector("#past-games :text('Top Trumps: forfeited')")
    replay = visit(server.url + page.get_attribute("#past-games a", "href"))
    assert replay.wait_for_selector("#players :text('Gentle bot')")
