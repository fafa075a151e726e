"""No text depends on the machine's code page, which on Windows is seldom UTF-8."""

import ast
import os
import subprocess
import sys

import pytest

from helpers import COIN_GAME, EVENHAND, ROOT, write_study

# How many arguments come before the encoding.
OPENERS = {"read_text": 0, "write_text": 1, "open": 2, "fdopen": 3}
WORDS = "Zoë の ★"


def relies_on_code_page(call):
    named = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in named:
        return False
    if "text" in named and ast.unparse(call.func).startswith("subprocess."):
        return True
    if isinstance(call.func, ast.Attribute):
        name, given = call.func.attr, len(call.args)
    else:  # the only built-in among them, which takes the path first
        name, given = "open" if ast.unparse(call.func) == "open" else "", len(call.args) - 1
    modes = [each.value for each in [*call.args, *named.values()] if isinstance(each, ast.Constant)]
    binary = any(mode in ("rb", "wb", "ab", "xb", "rb+", "r+b") for mode in modes)
    no_path = ast.unparse(call.func) in ("os.open", "archive.open", "webbrowser.open")
    return name in OPENERS and given <= OPENERS[name] and not (binary or no_path)


def test_every_text_file_is_opened_with_its_encoding():
    """Ruff's rule for this sees only the paths whose type it can tell."""
    found = [
        f"{path.relative_to(ROOT)}, line {node.lineno}"
        for folder in ("core", "plugins", "examples")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and relies_on_code_page(node)
    ]
    assert found == []


def test_output_that_cannot_hold_a_letter_spells_it_out(here):
    (here / "deck.csv").write_text(f"Name,Speed,Size\n{WORDS},1,9\nb,5,5\nc,8,2\nd,3,3\n", "utf-8")
    command = [*EVENHAND, "show", "top_trumps", "--design", "deck.csv"]
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=narrow, capture_output=True, check=True)
    assert WORDS.encode("cp1252", "backslashreplace") in done.stdout


@pytest.mark.skipif(
    sys.platform != "win32", reason="only Windows has code pages; see .ci/try-windows"
)
def test_what_a_job_prints_and_raises_reaches_a_pipe_as_utf_8(here):
    failing = f"print('{WORDS}!'); raise KeyError('{WORDS}?')"
    (here / "coin.py").write_text(COIN_GAME.replace("state.moves += 1", failing), "utf-8")
    study = write_study(here, {"kind": "playtest", "game": "coin.py", "games": 20})
    errors = subprocess.run([*EVENHAND, "run", study], capture_output=True).stderr.decode()
    assert f"{WORDS}!" in errors and f"KeyError: '{WORDS}?'" in errors


def test_a_reader_that_leaves_early_causes_no_traceback():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*EVENHAND, "list"], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
