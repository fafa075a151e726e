"""Engines for tests. Those in Python need nothing installed."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from evenhand import load_game
from evenhand.scaffold import write_plugin

PROGRAMS = {"js": ["node"], "csharp": ["mcs", "mono"], "java": ["javac", "java"]}

# Each side rolls a die and adds its bonus and gifts. A fault strikes at the game numbered `at`.
DICE = """
import json, os, random, subprocess, sys, time
played = 0
source, out = sys.stdin, sys.stdout
if sys.argv[1:]:
    source, out = open(sys.argv[1]), open(sys.argv[2], "w")
print(os.getpid(), file=open("pids.log", "a"))
for line in source:
    request = json.loads(line)
    for number, seed in enumerate(request["seeds"]):
        played += 1
        dice, design = random.Random(seed), request["design"]
        worth = {row["Name"]: row["Bonus"] for row in design}
        scores = [dice.randrange(100) + row["Bonus"] for row in design[:2]]
        for seat, gifts in enumerate(request["gifts"][number] if "gifts" in request else ()):
            scores[seat] += sum(worth[name] for name in gifts)
        scores[0] += 30 * (request["bots"][0] == "strong") + request["rules"]["lead"]
        scores[1] += 30 * (request["bots"][1] == "strong")
        result = {"seed": seed, "scores": scores, "metrics": {"total": sum(scores)}}
        FAULT
        print(json.dumps(result), file=out, flush=True)
    print(played, file=open("played.log", "w"))
"""
SHEET = "Name,Bonus,Note\nRed,20,first\nBlue,5,second\n"


def needs(*programs):
    if missing := [name for name in programs if not shutil.which(name)]:
        pytest.skip(f"{missing[0]} is not installed; .ci/run installs it")


def starter(folder, language="js"):
    needs(*PROGRAMS[language])
    write_plugin(folder / language, language)
    return folder / language / "game.yaml"


def write_engine(folder, code, sheet=None, **keys):
    """Gives the path of its game.yaml."""
    folder = Path(folder)
    (folder / "engine.py").write_text(code)
    if sheet:
        (folder / keys.setdefault("design", "sheet.csv")).write_text(sheet, "utf-8")
    keys["command"] = [sys.executable, "-S", "engine.py", *keys.pop("arguments", ())]
    keys.setdefault("files", ["engine.py"])
    (folder / "game.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
    return folder / "game.yaml"


def dice(folder, fault="pass", sheet=SHEET, **keys):
    usual = {
        "name": "dice",
        "bots": ["plain", "strong"],
        "metrics": ["total"],
        "change": {"Bonus": {"low": 0, "high": 60}},
        "rules": {"lead": 0},
    }
    return write_engine(folder, DICE.replace("FAULT", fault), sheet, **usual | keys)


def edit(path, **keys):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | keys))
    return load_game(str(path))


def study(folder, **keys):
    (folder / "study.yaml").write_text(json.dumps({"game": "game.yaml", **keys}))
    return folder / "study.yaml"
