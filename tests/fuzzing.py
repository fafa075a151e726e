"""Feeds damaged and odd input to Evenhand's own parsers. Each must read it or raise InputError.

    python tests/fuzzing.py [--cases N] [--seed N] [--only TARGET]

A case depends only on its target, the seed and its number. One that hangs ends the run.
A table so garbled that an edit changes how its copy is read is listed, but is no failure.
"""

import argparse
import csv
import faulthandler
import io
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

import evenhand_plugins
from evenhand import InputError, YamlFile, load_game
from evenhand.loading.decks import load_decks
from evenhand.loading.plugins import load_bot, load_objective
from evenhand.protocol.specs import format_spec, parse_spec
from evenhand.sheets.formulas.calculator import Calculator
from evenhand.sheets.formulas.references import References
from evenhand.sheets.formulas.syntax import parsed
from evenhand.sheets.rules_file import read_rules
from evenhand_plugins.knights_and_crosses.effects import parse_effects
from evenhand_plugins.match3.design import Pack
from tables import CASES, deck, faults, with_part

HANG_SECONDS = 30
PLUGINS = Path(next(iter(evenhand_plugins.__path__)))
PIECES = [
    *"\t\n\r \"',;:|=()[]{}<>-+*/\\.%#&!?$^~_0179eExXd\0\xa0\ufeff\u00bd\u00b2\u2033\u0663\u72fc",
    *("", "\n\n", ",,", "1/0", "3/4", "1 1/2", "2d6", "2-4", "1e308", "1e-320", "9" * 50, "-0"),
    *("nan", "inf", "null", "true", "n/a", "Name", "Total", "Qty", "lower", "min", "5 kg", "1:30"),
    *("1.234", "1,5", "200 BC", "5'11\"", "$", "sep=;\n", "&a ", "*a", "<<: ", "- ", "\\ud800"),
    *("1048576", "16384", "999999999", "XFD", "A0", "\U0001f600", "(" * 300, "[" * 300),
]
SETTINGS = [
    *("missing=0", "missing=X=1,2", "units=ignore", "decimal=comma", "layout=columns", "name=1"),
    *("header=1", "header=2", "header=none", "skip=2,3", "numbers=1", "numbers=4", "ignore=2"),
    *("separator=;", "separator=space", "encoding=cp1252", "encoding=idna", "columns=A,B,C,D"),
]
TABLES = [
    "Name,Combat,,Speed,,Note,3\n,Hit,Harm,\nAnt,1,2,3,,Mean,2\nBee,4,5,6\nCat,7,8,9\nTotal,1,2,3\n",
    "Stat;Wins;Ant;Bee;Cat\nSize;max;1,5;3 kg;2\nCost;min;$200;$500;$900\n",
    "Name Size Lap\nBig ant 1 1:02\nBee 3 0:59.5\nCat 2 2:00\n",
    '{"lower_wins": ["b"], "cards": [{"name": "x", "stats": {"a": 1, "b": "2 m"}},\n'
    '{"name": "y", "stats": {"a": 3.5, "b": "4 m"}}], "units": [{"key": "a", "unit": "kg"}]}',
    '[["Name", "A", "B"], ["x", 1, 2], ["y", 3, 4]]',
]
SAMPLES = {
    "knights_and_crosses": "original.csv",
    "monsters_of_darwin": "monsters.csv",
    "catan": "fixed.csv",
}
FORMULAS = [
    "=ROUND(SUM(A1:B2)*'S 2'!$A$1/3%,1)",
    '=IF(AND(A1>2,NOT(B1="x")),-A2^2,IFERROR(MOD(B2,0),RANK(A1,A:A)))',
    "=Rate*MEDIAN(1:2)+Cards[[#This Row],[Attack]]&{1,2;3,4}",
    "=AVERAGE(A1:B2,C1)+TRUNC(A1,B2)+PRODUCT(A:B)+C2",
]
SPECS = ["mcts:playouts=10,exploration=0.5", "lookahead:depth=2", "hold:at=20,deviation=0.1"]
SPECS += ["skill_reward:smart=(mcts:playouts=5),dummy=random", "target_length:target=9,bot=random"]
EFFECTS = ["shield 1; draw 1", "damage enemy 2, remove 3 shields.", "freeze every empty cell"]
DECK_LISTS = {
    "a.txt": "Deck\n2 Gale Harpy\n2x Bog Toad\nReef Crab x2\nDusk Moth\nCinder Imp (1)\n",
    "b.csv": "Deck,Card,Qty\nA,Gale Harpy,2\n,Bog Toad,2\n,Reef Crab,2\n,Dusk Moth,2\n",
    "c.csv": "Card,A,B\nGale Harpy,2,2\nBog Toad,2,2\nReef Crab,2,2\nDusk Moth,2,\nCinder Imp,,2\n",
}
RULES = "format: rules\nformat_version: 1\nrules: &r\n  window: 2\n  lower_wins: [a, 'b']\n"


class Unsteady(Exception):
    """An edit changed one of the reader's guesses, so the copy reads differently."""


def mutated(rng: random.Random, text: str) -> str:
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        words = list(re.finditer(r"\w+|\W", text))
        start, end = rng.choice(words).span() if words else (0, 0)
        other = rng.randrange(len(text) + 1)
        new = rng.choice([*rng.choices(PIECES, k=4), text[other : other + rng.randrange(40)]])
        end = rng.choice([start, end, end, end, end + rng.randrange(30)])
        text = text[:start] + new + text[end:]
    return text


def mutated_xml(rng: random.Random, xml: bytes) -> bytes:
    """Mostly a value, a text or a whole element, so that it is still well formed."""
    text = xml.decode()
    start = max(text.find("<office:body"), text.find("<sheetData"), 0)
    kind = rng.choice([r'(?<==")[^"]*', r"(?<=>)[^<>]+", r"<[^<>]*/>", r"<(\S+)[^<>]*>[^<>]*</\1>"])
    if not (spots := list(re.finditer(kind, text[start:]))) or rng.random() < 0.05:
        return mutated(rng, text).encode()
    spot, piece = rng.choice(spots), re.sub(r'[<&"\0]', "", rng.choice(PIECES))
    new = rng.choice(["", spot[0] * 2] if kind[0] == "<" else [piece, rng.choice(spots)[0]])
    return (text[: start + spot.start()] + new + text[start + spot.end() :]).encode()


def _use(rng: random.Random, path: Path, game: str) -> None:
    """All that `show` and `balance` ask of a design."""
    settings = [f"read.{each}" for each in rng.sample(SETTINGS, rng.choice([0, 0, 0, 1, 2]))]
    settings += ["read.missing=0"] * rng.randrange(2)
    design = deck(path, *settings, game=game)
    assert design.notes() and all(design.warnings()) and design.describe()
    values, cells = np.array(design.values()), design.cells()
    assert np.isfinite(values).all()
    if not cells[at := rng.randrange(len(cells))].group:
        values[at] = rng.choice([cells[at].low, cells[at].high])
    design.with_values(values).write(copy := path.with_name(f"copy{design.suffix}"))
    if game == "top_trumps":
        again = [] if faults(copy, *settings) else deck(copy, *settings).values()
        compared = [at] if path.stem in ("formulas", "kinds") else slice(None)
        if len(again) != len(values) or not np.allclose(again[compared], values[compared], 1e-9, 0):
            raise Unsteady


def text_table(rng: random.Random, folder: Path) -> None:
    game = rng.choice(["top_trumps"] * 6 + list(SAMPLES))
    files = [PLUGINS / game / "samples" / SAMPLES[game]] if game in SAMPLES else CASES.glob("*.csv")
    texts = [file.read_text("utf-8") for file in sorted(files)] + TABLES * 2 * (game not in SAMPLES)
    encoding = rng.choice(["utf-8"] * 6 + ["utf-16", "cp1252"])
    data = mutated(rng, rng.choice(texts)).encode(encoding, "replace")
    (path := folder / "table.csv").write_bytes(data)
    _use(rng, path, game)


def _damaged(rng: random.Random, source: Path) -> bytes:
    data = source.read_bytes()
    if source.suffix == ".xls" or rng.random() < 0.05:
        damaged = bytearray(data)
        for _ in range(rng.choice([1, 2, 8])):
            damaged[rng.randrange(len(data))] = rng.choice([0, 255, rng.randrange(256)])
        return bytes(damaged)
    names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    parts = [
        name for name in names if re.search(r"(content|sheet\d+|workbook|/styles)\.xml$", name)
    ]
    for _ in range(rng.choice([1, 1, 3])):
        data = with_part(data, rng.choice(parts), lambda xml: mutated_xml(rng, xml))
    return data


def workbook(rng: random.Random, folder: Path) -> None:
    source = rng.choice([f for f in sorted(CASES.iterdir()) if f.suffix not in (".csv", ".json")])
    (path := folder / source.name).write_bytes(_damaged(rng, source))
    _use(rng, path, "top_trumps")


def formula(rng: random.Random, folder: Path) -> None:
    references = References(["S", "S 2"], {("", "rate"): "'S 2'!$A$1"}, {})
    stored = {("S", row, column): row + 2.5 * column for row in (0, 1) for column in (0, 1)}
    formulas = {
        at: parsed(mutated(rng, rng.choice(FORMULAS)), lambda t, at=at: references.resolve(at, t))
        for at in (("S", 0, 2), ("S", 1, 2))
    }
    given = Calculator(stored | {("S 2", 0, 0): 2.0}, formulas)
    results = {at: given._given(at) for at in formulas}
    Calculator(given.stored | results, formulas).recalculated({("S", 0, 0): 7.0})


def spec(rng: random.Random, folder: Path) -> None:
    text = mutated(rng, sample := rng.choice(SPECS))
    format_spec(*parse_spec(text))
    (load_bot if sample in SPECS[:3] else load_objective)(text, _pig(), folder)


@cache
def _pig():
    return load_game("pig")


@cache
def _levels(suffix: str, number: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Pack(Pack.sample().levels[number : number + 1]).write(path := Path(folder, f"a{suffix}"))
        return path.read_bytes()


def level(rng: random.Random, folder: Path) -> None:
    suffix = rng.choice([".yaml", ".json", ".xml"] * 10 + [".xlsx"])
    (path := folder / f"levels{suffix}").write_bytes(data := _levels(suffix, rng.randrange(12)))
    text = suffix != ".xlsx"
    path.write_bytes(mutated(rng, data.decode()).encode() if text else _damaged(rng, path))
    pack = Pack.read(path)
    assert pack.notes()
    edited = pack.with_values(np.array([7.0]))
    edited.write(copy := folder / f"copy{pack.suffix}")
    assert Pack.read(copy).values() == 7


def effect(rng: random.Random, folder: Path) -> None:
    effects = parse_effects(mutated(rng, rng.choice(EFFECTS)))
    again = parse_effects("; ".join(map(str, effects)))
    assert [(e.kind, e.amount) for e in again] == [(e.kind, e.amount) for e in effects]


def card_text(rng: random.Random, folder: Path) -> None:
    design = _frame(rng.choice(["card_duel", "deck_builder"])).design
    texts = list(design.entries("text"))
    text = " ".join(rng.sample(design.wordings, 2))
    texts[3] = rng.choice([text, mutated(rng, text)])  # few damaged texts are still understood
    rows = zip(design.names[:6], texts, strict=False)
    head, cells = "Name,Text,Cost,Attack,Health,Faction", (1, 1, 1, "Red")
    path = folder / "cards.csv"
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        csv.writer(file).writerows([head.split(","), *((*row, *cells) for row in rows)])
    read = load_game("card_duel" if design.has_creatures else "deck_builder", path).design
    highest = [cell.high for cell in read.cells()]
    assert read.notes() and read.with_values(np.array(highest)).values().tolist() == highest


_frame = cache(load_game)


def settings_file(rng: random.Random, folder: Path) -> None:
    (path := folder / "deck-rules.yaml").write_bytes(mutated(rng, RULES).encode())
    read_rules(folder / "deck.csv")
    YamlFile(path)


def deck_list(rng: random.Random, folder: Path) -> None:
    name, text = rng.choice(list(DECK_LISTS.items()))
    (folder / name).write_bytes(mutated(rng, text).encode())
    assert all(sum(deck.copies) == 8 for deck in load_decks([name], _monsters(), folder))


@cache
def _monsters():
    return load_game("monsters_of_darwin")


TARGETS: dict[Callable[[random.Random, Path], None], float] = {
    text_table: 0.3,
    workbook: 0.02,
    formula: 0.2,
    spec: 0.15,
    level: 0.1,
    effect: 0.1,
    deck_list: 0.05,
    card_text: 0.02,
    settings_file: 0.08,
}
"""With each one's share of the cases."""


def try_case(target: Callable[[random.Random, Path], None], seed: str, folder: Path) -> bool:
    """Whether the input was accepted."""
    with warnings.catch_warnings(action="error"), suppress(InputError):
        target(random.Random(seed), folder)
        return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=[target.__name__ for target in TARGETS])
    given, failures = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        for target, share in TARGETS.items():
            if given.only not in (None, target.__name__):
                continue
            count, accepted, start = round(given.cases * share), 0, time.process_time()
            for number in range(count):
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
                try:
                    accepted += try_case(target, f"{given.seed}/{number}", Path(folder))
                except Unsteady:
                    print(f"{target.__name__} {given.seed}/{number}: its copy reads differently")
                except Exception as error:
                    frame = traceback.extract_tb(error.__traceback__)[-1]
                    if failures.setdefault((frame.filename, frame.lineno), number) == number:
                        print(f"{target.__name__} {given.seed}/{number}:", file=sys.stderr)
                        traceback.print_exc(-4)
            seconds = time.process_time() - start
            print(f"{target.__name__}: {count:,} cases, {accepted:,} accepted, {seconds:.0f} CPU s")
    faulthandler.cancel_dump_traceback_later()
    print(f"{len(failures)} kinds of failure")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
