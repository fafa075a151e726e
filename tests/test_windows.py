"""What only Windows does: files that a spreadsheet keeps to itself, and drives."""

import json
import sys
from contextlib import contextmanager

import pytest

from helpers import SMALL_PLAYTEST, evenhand, write_deck, write_study

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="run it by .ci/try-windows")
STUDY = SMALL_PLAYTEST | {"games": 20, "skills": [], "bots": ["random"], "replays": False}


@contextmanager
def held_as_by_excel(path):
    """Others may read it, but neither write, rename nor remove it."""
    import _winapi as windows

    access, share_reading = windows.GENERIC_READ | windows.GENERIC_WRITE, 1
    handle = windows.CreateFile(str(path), access, share_reading, 0, windows.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        windows.CloseHandle(handle)


def test_a_result_that_is_held_open_is_named_and_written_once_it_is_closed(here):
    evenhand("run", write_study(here, STUDY))
    summary = here / "results/study/summary.json"
    study, before = write_study(here, STUDY | {"seed": 2}), summary.read_bytes()
    with held_as_by_excel(summary):
        done = evenhand("run", study, check=False)
    assert done.returncode == 2 and "summary.json: is open in another program" in done.stderr
    assert summary.read_bytes() == before
    evenhand("run", study)
    assert json.loads(summary.read_bytes())["settings"]["seed"] == 2


def test_a_deck_that_is_held_open_is_read(here, cli):
    deck = write_deck(here / "deck.csv", [[1, 9], [5, 5], [8, 2], [3, 3]])
    with held_as_by_excel(deck):
        code, out, _ = cli("show", "top_trumps", "--design", deck)
    assert code == 0 and "card3" in out
