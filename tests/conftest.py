import os
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path

# Set before Numba loads, and inherited by every command that a test starts.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("EVENHAND_CACHE", str(Path(__file__).parents[1] / ".pytest_cache/evenhand"))
os.environ.update(OPENBLAS_NUM_THREADS="1", POLARS_MAX_THREADS="1")

import pytest


@pytest.fixture
def decks():
    folder = Path(__file__).parents[2] / "shared/data/decks"
    if not folder.is_dir():
        pytest.skip("the real decks in ../shared/data are not here")
    return folder


@pytest.fixture
def dinosaurs(decks):
    return decks / "dinosaurs.csv"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command in this process; gives its exit code, output and errors."""
    from evenhand.cli import main

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["evenhand", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return call


@pytest.fixture(scope="module")
def launch():
    """Gives the browser of a name, which is started when it is first asked for."""
    with ExitStack() as stack:

        @cache
        def driver():
            from playwright.sync_api import sync_playwright

            return stack.enter_context(sync_playwright())

        @cache
        def launched(name):
            if not (path := shutil.which(name)):
                pytest.skip(f"{name} is not on PATH")
            if name == "chromium":
                return driver().chromium.launch(executable_path=path)
            return driver().firefox.launch(channel="moz-firefox", executable_path=path)

        yield launched


@pytest.fixture
def browser(launch):
    return launch("chromium")
