"""A suggested command, pasted into a real shell, gives the program the words that were meant."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from evenhand.shell import quoted, quoted_on_windows

IN_COMMON = [
    "read.header=2",
    "read.ignore=Top speed (km/h),Notes",
    "lower_wins=Weight,Length",
    "closeness=90%",
    "10% to 20%",
    r"D:\Zoë's decks\bêtes 1.csv",
    "a&b|c>d<e^f;g",
    "Cost ($)",
    "@home",
    "#1",
    "-x.y",
    "{a: [1]}",
    "カード*",
]
APART = [
    "$5 cards",
    "$(x) $HOME",
    "`a`",
    'Length (")',
    'say "a & b"',
    "%PATH%",
    "Zoë\u2019s \u201c$x\u201d",
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.fixture
def echo(here):
    (here / "echo.py").write_text(ECHO)


def heard(command, **options):
    return json.loads(subprocess.run(command, capture_output=True, check=True, **options).stdout)


@pytest.mark.parametrize("word", IN_COMMON)
def test_one_spelling_suits_both_shells_of_windows(word):
    assert quoted_on_windows(word, in_cmd=True) == quoted_on_windows(word, in_cmd=False)


def test_plain_words_stay_plain():
    for word in ("--set", "read.header=2", r"results\bêtes\best.csv", "mcts:playouts=20"):
        assert quoted_on_windows(word, in_cmd=False) == word


def test_the_systems_own_shell_takes_them(echo, monkeypatch):
    """That is sh, or on Windows cmd.exe."""
    monkeypatch.setenv("PROMPT", "$P$G")
    words = [*IN_COMMON, *APART, "", "a b\\", 'a\\"b']
    assert heard(" ".join(map(quoted, [sys.executable, "echo.py", *words])), shell=True) == words


def test_powershell_takes_them(echo, here):
    if not (powershell := shutil.which("pwsh")):
        pytest.skip("PowerShell (pwsh) is not on PATH")
    words = [sys.executable, "echo.py", *IN_COMMON, *APART]
    line = " ".join(quoted_on_windows(word, in_cmd=False) for word in words)
    (here / "paste.ps1").write_text(f"& {line}", "utf-8")
    quiet = os.environ | {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    assert heard([powershell, "-NoProfile", "-File", "paste.ps1"], env=quiet) == words[2:]
