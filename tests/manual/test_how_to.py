"""Every how-to page is followed as it is written, and must end as it says."""

import importlib.util
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from helpers import ROOT
from serving import Server

DOCS = ROOT / "docs"
PAGES = re.search(r":caption: How to\n\n(.*?)\n```", (DOCS / "index.md").read_text("utf-8"), re.S)[
    1
].split()
# The playtest and the challenge change no advice, and take most of the time.
QUICKER = "--no-playtest --with challenge=false"
SAYS = {
    "how-to/price-your-cards": [
        "Gilded Goose: change Cost from 7 to 2",
        "Wicker Man: change Cost from 2 to 6",
        r"second cards .* to 2, not 1",
    ],
    "how-to/balance-a-deck": [
        "every target is met",
        r"lower value win in Length",
        "0 pairs, not 112",
    ],
    "how-to/tune-levels": [
        "All 12 levels are within 3 points",
        "Cargo: change moves from 20 to 25",
    ],
    "how-to/test-a-change": [r"always wins +2 +0 +-2 +better", "Every target above is met"],
    "how-to/play-your-game": [r"(?s)(; rating \d+.*){3}example-\w+ +remote bot"],
    "how-to/attach-an-engine": [
        r"Player 1 +6[234]%",
        r"(Red|Blue): change Bonus",
        "every target is met",
    ],
    "plain-games": ["head start"],
    "tutorial": ["Herald: change Cost from 6 to 2", "Berserker: change Cost from 2 to 5"],
    "how-to/show-what-happened": ["ok +outcomes", "ok +pictures", "Open leap.html"],
    "compiling": ["ok +compiled against uncompiled"],
    "how-to/even-out-factions": [
        "orc crowds out every other",
        "Set orc might to 8, not 10",
        "No choice dominates",
    ],
    "how-to/run-an-experiment": [r"head start”.* from 0 to 8", r"0 +┆ hold:at=25 +┆ 0\.5[23]"],
    "how-to/train-a-bot": [r"(?s)pig.json.*skill=2.*random"],
    "python": ["winner"],
    "own-learners": ["player_1"],
    "how-to/run-a-class-tournament": [r"careless\.py.*line 9", "IndexError"],
    "how-to/write-a-catan-bot": ["Open game.html", "starter_bot"],
}


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, text=True, capture_output=True
    )
    assert done.returncode == 0, command[-1] + done.stdout + done.stderr
    return done.stdout + done.stderr


def follow(page, folder):
    """Save each block that is a file, and run each block of commands or of Python."""
    output, text, port = "", (DOCS / f"{page}.md").read_text("utf-8"), 0
    with ExitStack() as servers:
        for found in re.finditer(r"```(\w+)\n(.*?)```", text, re.S):
            language, block = found.groups()
            if name := re.match(r"# (\w+\.(?:py|yaml))\n", block):
                (folder / name[1]).write_text(block, "utf-8")
            elif language == "csv":  # named in the text before it
                (folder / re.findall(r"`(\w+\.csv)`", text[: found.start()])[-1]).write_text(
                    block, "utf-8"
                )
            elif block.startswith("evenhand serve"):
                port = servers.enter_context(Server(folder, *shlex.split(block)[2:])).port
            elif language == "sh":
                block = re.sub(
                    r"(?m)^evenhand balance .*(card_duel|muster.py)$", rf"\g<0> {QUICKER}", block
                )
                output += run(["sh", "-ec", block.replace(":8000", f":{port}")], folder)
            elif language == "python":
                output += run([sys.executable, "-c", block], folder)
    return output


def test_no_how_to_page_is_left_out():
    assert {f"how-to/{path.stem}" for path in DOCS.glob("how-to/*.md")} <= {*PAGES} == {*SAYS}


@pytest.mark.skipif(not importlib.util.find_spec("sphinx"), reason="`make manual` has not been run")
@pytest.mark.parametrize("page", PAGES)
def test_a_page_ends_as_it_says(tmp_path, page):
    output = follow(page, tmp_path)
    assert "FAILED" not in output
    assert [words for words in SAYS[page] if not re.search(words, output)] == [], output
    if check := LEAVES.get(page):
        check(tmp_path)


def repriced_sheet(folder):
    before, after = (
        set((folder / name).read_text().splitlines())
        for name in ("cards.csv", "results/cards/best.csv")
    )
    # These two then cost what Spearman and Catapult do, which have the same stats.
    assert after - before == {"Herald,2,2,1,1,", "Berserker,5,2,5,,"}


def fairer_seats(folder):
    assert (folder / "results/playtest/report.html").exists()
    summary = json.loads((folder / "results/balance/summary.json").read_text())
    assert summary["best"]["seat_balance"]["high"] < summary["baseline"]["seat_balance"]["low"]


def mended_sides(folder):
    run(["evenhand", "check", "results/sides/best.csv", "--game", "game.yaml"], folder)


LEAVES = {
    "tutorial": repriced_sheet,
    "plain-games": fairer_seats,
    "how-to/attach-an-engine": mended_sides,
    "python": lambda folder: (folder / "decisions.parquet").stat(),
    "own-learners": lambda folder: (folder / "trained.json").stat(),
}
