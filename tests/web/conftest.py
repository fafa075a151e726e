import itertools
import re

import pytest

from browsing import DESKTOP, PHONE
from serving import PATIENCE, Server

LOST = re.compile(r"ws://\S+/ws")  # some tests stop the server
_names = itertools.count()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One with every installed game."""
    with Server(tmp_path_factory.mktemp("server"), "--seed", 1) as running:
        yield running
        assert running.errors.read_text() == ""


@pytest.fixture
def name():
    """One that is free at the shared server."""
    return f"Ada {next(_names)}"


@pytest.fixture
def device():
    """Tests set it to "desktop", "phone" or "firefox"."""
    return "desktop"


@pytest.fixture
def visit(launch, device):
    contexts, problems = [], []
    browser = launch("firefox-esr" if device == "firefox" else "chromium")

    def opened(url, viewport=PHONE if device == "phone" else DESKTOP, pace=0, **options):
        options |= {"has_touch": True} if viewport is PHONE else {}
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.add_init_script(f"location.host && localStorage.setItem('evenhand-pace', '{pace}')")
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert [problem for problem in problems if not LOST.search(problem)] == []
