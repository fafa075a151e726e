"""What a plugin author does first."""

import json
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from helpers import ROOT, evenhand


def test_the_scaffold_works_in_a_new_environment(tmp_path):
    evenhand("new-plugin", "My Game", cwd=tmp_path)
    plugin, home = tmp_path / "My Game", tmp_path / "env"
    assert len(next(plugin.rglob("rules.py")).read_text().splitlines()) < 70
    # The new environment borrows this one's packages, so that the test needs no network.
    venv.create(home)
    site = next(home.glob("lib/*/site-packages"))
    (site / "outer.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )

    def python(*arguments):
        command = [home / "bin/python", "-m", *arguments]
        done = subprocess.run(command, cwd=plugin, text=True, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("pip", "install", "--no-index", "--no-deps", "--no-build-isolation", ".")
    assert "ok      bot thrifty" in python("evenhand", "verify", "my_game")
    assert " passed" in python("pytest", "-q", "-p", "no:cacheprovider")
    assert "Margin" in python("evenhand", "evaluate", "my_game", "--objective", "margin")
    assert "optimise" in python("evenhand", "run", "balance.yaml", "--", "-n", "--quiet", "host")
    with (plugin / "playtest.yaml").open("a") as study:
        study.write("bots: thrifty\ngames: 50\nladder: {doublings: 1}\n")
    python("evenhand", "run", "playtest.yaml")
    report = (plugin / "results/playtest/report.html").read_text()
    assert "Does skill pay?" in report and "Berserker is too cheap" in report


def follow(page, folder, options=""):
    """Save each block that starts with a file's name; run each block of commands or of Python."""
    output, text = "", (ROOT / "docs" / page).read_text()
    text = re.sub("(?m)^evenhand balance .*", lambda command: f"{command[0]} {options}", text)
    path = f"{Path(sys.executable).parent}:$PATH"
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if name := re.match(r"# (\w+\.(?:py|yaml))\n", block):
            (folder / name[1]).write_text(block)
        elif language == "csv":
            (folder / "cards.csv").write_text(block)
        elif language in ("sh", "python"):
            runner = (
                ["sh", "-ec", f'PATH="{path}"\n{block}']
                if language == "sh"
                else [sys.executable, "-c", block]
            )
            done = subprocess.run(runner, cwd=folder, text=True, capture_output=True)
            assert done.returncode == 0, block + done.stdout + done.stderr
            output += done.stdout
    return output


def test_the_tutorial_leads_from_nothing_to_a_repriced_sheet(tmp_path):
    # The playtest and the challenge change no advice, and take most of the time.
    assert "FAILED" not in follow("tutorial.md", tmp_path, "--no-playtest --with challenge=false")
    before, after = (
        set((tmp_path / name).read_text().splitlines())
        for name in ("cards.csv", "results/cards/best.csv")
    )
    # These two then cost what Spearman and Catapult do, which have the same stats.
    assert after - before == {"Herald,2,2,1,1,", "Berserker,5,2,5,,"}


def test_a_game_with_no_cards_leads_from_nothing_to_a_report(tmp_path):
    assert "FAILED" not in follow("plain-games.md", tmp_path)
    assert (tmp_path / "results/playtest/report.html").exists()
    summary = json.loads((tmp_path / "results/balance/summary.json").read_text())
    assert summary["best"]["seat_balance"]["high"] < summary["baseline"]["seat_balance"]["low"]
    assert "ok      compiled against uncompiled" in follow("compiling.md", tmp_path)


def test_the_python_page_runs(tmp_path):
    assert "winner" in follow("python.md", tmp_path)
    assert (tmp_path / "decisions.parquet").exists()


def test_the_page_on_own_learners_runs(tmp_path):
    assert "player_1" in follow("own-learners.md", tmp_path)
    assert (tmp_path / "trained.json").exists()
