"""Each game's page says what a move did, and can be read and used on a phone."""

import random
import re

import pytest

from browsing import (
    BROWSERS,
    WIDTHS,
    click_something,
    look,
    moves_logged,
    my_turn,
    smallest_text,
    start,
)
from serving import Server

LEAST_TEXT, LEAST_TARGET = 10, 24  # pixels; the second is WCAG 2.2's
NOTE_FRAMES = """() => {
  window.frames_seen = [];
  const frame = document.getElementById("frame");
  const note = () => frame.textContent && frames_seen.push(frame.textContent);
  new MutationObserver(note).observe(frame, { childList: true });
}"""


def seat_of(page):
    return int(re.search(r"Player (\d)", page.inner_text("#status"))[1])


def idly(page, rng):
    """A move at Catan that opens no dialogue."""
    plain = page.locator("#buttons button").filter(has_text=re.compile("Roll|End turn|Refuse"))
    (plain if plain.count() else page.locator("#board [data-action]")).first.dispatch_event("click")


def play_until(page, found, move=click_something):
    """Over as many games as it takes. Gives what `found` first does, on the page's turn."""
    rng = random.Random(1)
    while True:
        if not my_turn(page):
            page.click("#again")
            page.wait_for_selector("#result", state="hidden")
        elif result := found():
            return result
        else:
            move(page, rng)


@BROWSERS
def test_a_lost_round_of_top_trumps_stays_in_sight_until_the_player_acts(server, visit, name):
    page = start(visit(server.url, pace=250), name, "top_trumps")

    def lost():
        return re.search(
            rf"Player {3 - seat_of(page)} wins the round and takes \d+ cards: (.+?) \([\d.,]+\)"
            r" beats (.+?) \(",
            page.inner_text("#latest"),
        )

    words = play_until(page, lost)
    page.wait_for_timeout(1200)
    cards = page.text_content("#still").replace(" ", "")
    assert page.is_visible("#still svg") and lost()
    assert all(card.replace(" ", "") in cards for card in words.groups())
    assert words[0] in page.inner_text("#log") and "Round 1" in page.inner_text("#log .round")
    look(page, "lost-round")
    click_something(page, random.Random(1))
    my_turn(page)
    assert page.locator("#latest .outcome").count() == 1 and words[0] not in page.inner_text(
        "#latest"
    )


@WIDTHS
def test_long_names_and_categories_are_shown_whole(visit, tmp_path, name):
    titles = ["Maximum cruising altitude above sea level (m)", "Höchstgeschwindigkeit", "Crew"]
    names = [f"Lockheed Martin Carcharodontosaurus Super Constellation Mark {n}" for n in range(8)]
    rows = [f"{card},{1_000_000 * (n + 1)},{n * 7 % 8},{9 - n}" for n, card in enumerate(names)]
    (tmp_path / "d.csv").write_text("\n".join([",".join(["Name", *titles]), *rows]), "utf-8")
    with Server(tmp_path, "top_trumps", "--design", "d.csv") as server:
        page = start(visit(server.url), name, "top_trumps")
        my_turn(page)
        shown = "".join(page.locator("#board text").all_text_contents()).replace(" ", "")
        assert "…" not in shown and all(title.replace(" ", "") in shown for title in titles)
        assert sum(card.replace(" ", "") in shown for card in names) >= 3
        widths = page.locator("#board text").evaluate_all("all => all.map(t => t.getBBox().width)")
        assert sorted(widths)[-4] <= 224  # a card's; the three longer ones are headings
        look(page, "long-names")


def swipe(page, device, one, other):
    (x, y), (to_x, to_y) = (
        (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        for box in (page.locator(f'[data-pick="{cell}"]').bounding_box() for cell in (one, other))
    )
    if device == "phone":
        touch = page.context.new_cdp_session(page)
        for share, kind in enumerate(["touchStart", *["touchMove"] * 4]):
            point = {"x": x + (to_x - x) * share / 4, "y": y + (to_y - y) * share / 4}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    else:
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(to_x, to_y, steps=4)
        page.mouse.up()


def swaps_of(page):
    from evenhand_plugins.match3.rules.state import CELLS

    return [divmod(int(move["action"]), CELLS) for move in page.evaluate("table.view.moves")]


@BROWSERS
def test_a_swipe_swaps_and_its_matches_are_shown(server, visit, name, device):
    page = start(visit(server.url, pace=250), name, "match3", level="Chains")
    my_turn(page)
    assert re.fullmatch(
        r"Get \d+ locks and 25 blue pieces, within \d+ moves.", page.inner_text("#goal")
    )
    assert "25 blue pieces to go" in page.text_content("#board")
    assert "A chain pins its piece" in page.inner_text("#keywords")
    page.evaluate(NOTE_FRAMES)
    swipe(page, device, *swaps_of(page)[0][::-1])
    assert "points" in page.wait_for_selector("#latest .outcome").inner_text()
    my_turn(page)
    frames = page.evaluate("frames_seen")
    assert moves_logged(page) == 1 and len(frames) >= 2 and "Match: +" in frames[0]
    assert page.evaluate("scrollY") == 0


@WIDTHS
def test_a_piece_that_has_no_swap_says_so(server, visit, name, device):
    page = start(visit(server.url), name, "match3")
    my_turn(page)
    cells = page.locator("[data-pick]").evaluate_all("all => all.map(c => Number(c.dataset.pick))")
    useless = set(cells) - {cell for swap in swaps_of(page) for cell in swap}
    cell = next(cell for cell in sorted(useless) if cell + 1 in cells)
    page.click(f'[data-pick="{cell}"]')
    page.wait_for_selector("#board :text('No swap of this piece makes a line')")
    look(page, "no-swap")
    page.click("#buttons :text('Cancel')")
    page.wait_for_selector("#board.live :text('Swipe a piece')")
    swipe(page, device, cell, cell + 1)
    page.wait_for_selector("#board :text('That swap makes no line')")
    assert moves_logged(page) == 0


@WIDTHS
def test_catan_tells_rolls_thefts_places_and_costs(server, visit, name):
    page = start(visit(server.url), name, "catan", "Random bot", players=3)
    assert "Costs 2 cereal, 3 mineral" in page.wait_for_selector("#keywords:has(dd)").inner_text()
    spots, offers = [], []

    def robbed():
        spots.extend(
            page.locator("#board g[data-action]:has(> circle)").evaluate_all(
                "all => all.map(spot => spot.lastChild.getBoundingClientRect().width)"
            )
        )
        if "Your move: answer the offer" in page.text_content("#board"):
            offers.append("Accept" in page.inner_text("#buttons"))
        seat = seat_of(page)
        theft = rf"Player {seat} steals (.+?) from|steals ([^.]+?) from Player {seat}"
        return offers and re.search(theft, page.inner_text("#log"))

    theft, log = play_until(page, robbed, idly), page.inner_text("#log")
    assert re.fullmatch("1 (cereal|mineral|clay|wood|wool)", theft[1] or theft[2])
    assert re.search(r"rolls the dice\sRolled \d+ \(\d \+ \d\)\. Player \d gets \d ", log)
    assert "builds a settlement between " in log and not re.search(r"node|hex \d", log)
    assert all(offers) and min(spots) >= LEAST_TARGET
    look(page, "catan-theft")


@WIDTHS
def test_a_standing_order_refuses_every_offer(server, visit, name):
    page = start(visit(server.url), name, "catan", "Random bot", players=3)
    page.check("#orders label:has-text('Refuse all offers') input")

    def refused_some():
        assert "Your move: answer the offer" not in page.text_content("#board")
        return len(re.findall(rf"Player {seat_of(page)}: refuses", page.inner_text("#log"))) > 5

    assert play_until(page, refused_some, idly)


@WIDTHS
def test_a_birth_and_a_session_are_announced_and_the_child_is_on_offer(server, visit, name):
    page = start(visit(server.url), name, "monsters_of_darwin", "Random bot", sessions_to_win=5)

    def picking():
        while "Your turn" in page.inner_text("#status") and "would succeed" in page.text_content(
            "#board"
        ):
            page.click("#buttons :text('Couple')")
            if not my_turn(page):
                return None
        if not my_turn(page) or "pick a deck" not in page.inner_text("#stage"):
            return None
        return re.findall(rf"(.+) is born to Player {seat_of(page)}", page.inner_text("#log"))

    children = play_until(page, picking)
    assert re.search(r"wins session \d+\. Sessions stand \d to \d", page.inner_text("#log"))
    first = page.locator("#board [data-action]").first.text_content()
    assert children[-1] in first and "born" in first
    look(page, "monster-born")


@WIDTHS
@pytest.mark.parametrize("game", ["knights_and_crosses", "card_duel", "deck_builder"])
def test_cards_can_be_read_and_their_keywords_are_explained(server, visit, name, game):
    page, rng = start(visit(server.url), name, game), random.Random(1)
    assert my_turn(page) and page.locator("#keywords dd").first.is_visible()
    for _ in range(40 if game == "card_duel" else 5):
        my_turn(page)
        assert smallest_text(page, "#board text") >= LEAST_TEXT
        click_something(page, rng)
    look(page, f"{game}-cards")


@WIDTHS
def test_every_move_since_the_players_last_is_in_sight_and_the_board_stays_put(server, visit, name):
    page, rng, tops = start(visit(server.url), name, "knights_and_crosses"), random.Random(1), set()
    while my_turn(page):
        log = page.locator("#log li:not(.round)").all_text_contents()
        own = [n for n, line in enumerate(log) if line.startswith(f"Player {seat_of(page)}:")]
        assert page.locator("#latest li").all_text_contents() == log[max(own, default=0) :]
        tops.add(
            page.evaluate("document.getElementById('board').getBoundingClientRect().top + scrollY")
        )
        click_something(page, rng)
    assert len(tops) == 1
