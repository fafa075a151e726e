"""Using the play page as a person does. SCREENSHOTS names a folder for pictures to look at."""

import os

import pytest

WIDTHS = pytest.mark.parametrize("device", ["desktop", "phone"])
BROWSERS = pytest.mark.parametrize("device", ["desktop", "phone", "firefox"])
DESKTOP, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 800}
READY = "#board.live, #result:not([hidden])"
# A point at which the mouse really reaches one of the things that can be clicked.
TARGET = """([luck, eager]) => {
  const clickable = "#board [data-action], #board [data-pick], #buttons button";
  const all = [...document.querySelectorAll(clickable)];
  const acting = all.filter((node) => node.dataset.action);
  const from = eager && acting.length ? acting : all;
  const node = from[Math.floor(luck * from.length)];
  node.scrollIntoView({ block: "center" });
  const [box, shares] = [node.getBoundingClientRect(), [0.5, 0.3, 0.7, 0.1, 0.9]];
  for (const across of shares) for (const down of shares) {
    const [x, y] = [box.x + across * box.width, box.y + down * box.height];
    if (document.elementFromPoint(x, y)?.closest(clickable) === node) return [x, y];
  }
  throw new Error(`out of reach: ${node.outerHTML.slice(0, 300)}`);
}"""


def look(page, name):
    before = page.viewport_size
    for device, viewport in (("desktop", DESKTOP), ("phone", PHONE)):
        page.set_viewport_size(viewport)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{device}.png", full_page=device == "phone")
    page.set_viewport_size(before)


def sign_in(page, name, game):
    page.fill("#name", name)
    page.click("#sign-in button")
    page.click(f"#games [value={game}]")
    return page


def click_something(page, rng):
    """False once the game is over."""
    if not my_turn(page):
        return False
    page.mouse.click(*page.evaluate(TARGET, [rng.random(), rng.random() < 0.8]))
    return True


def start(page, name, game, opponent=None, **options):
    sign_in(page, name, game)
    page.evaluate("document.getElementById('rules').open = true")
    for option, value in options.items():
        page.select_option(f"[name={option}]", str(value))
    if opponent:
        page.select_option("#opponent", label=opponent)
    page.click("#join")
    return page


def my_turn(page):
    """False once the game is over."""
    page.locator(READY).first.wait_for()
    return not page.is_visible("#result")


def finish(pages, rng):
    while not all(page.is_visible("#result") for page in pages):
        for page in pages:
            if page.is_visible("#board.live"):
                click_something(page, rng)


def moves_logged(page):
    return page.locator("#log li:not(.round)").count()


def smallest_text(page, selector):
    """In the screen's pixels."""
    size = "t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a"
    return min(page.locator(selector).evaluate_all(f"all => all.map({size})"))
