"""Seeded random decks: any layout gives the same deck, and any advice can be followed."""

import csv
import io
import random

import numpy as np
import pytest

from evenhand import Space
from tables import advised, deck, faults

NAMES = ["Ant", "Big, red bee", 'Cat "Tom"', "Émeu", "Fox", "Gnu", "Hen", "Ibis", "Jay", "Kea"]
HEADINGS = ["Size", "Top speed", "Weight, kg", "Cost ($)", "O'Score", "Größe"]
FORMS = [
    lambda n: (n, f"{n}"),
    lambda n: (n / 10, f"{n / 10}"),
    lambda n: (n, f"{n} kg"),
    lambda n: (n * 1000, f"${n * 1000:,}.00"),
    lambda n: (n / 2, f"{n // 2}{'½' * (n % 2)}"),
    lambda n: (n / 4, f"{n // 4}{['', ' 1/4', ' 1/2', ' 3/4'][n % 4]}"),
    lambda n: (n, f"{n // 60}:{n % 60:02}"),
]
ODD = ["", "-", "n/a", "X", "it's a=b", "lots, really", "2d6", "2-4", "3 m", "7 s", "1.500", "4/2"]


def random_deck(rng):
    """Its values, and its rows as text."""
    headings, names = rng.sample(HEADINGS, rng.randint(3, 5)), NAMES[: rng.randint(7, 10)]
    forms = rng.choices(FORMS, k=len(headings))
    cells = [[form(rng.randint(4, 99)) for form in forms] for _ in names]
    rows = [[name, *(text for _, text in row)] for name, row in zip(names, cells, strict=True)]
    return [[value for value, _ in row] for row in cells], [["Name", *headings], *rows]


def laid_out(rng, rows):
    rows, width = [list(row) for row in rows], len(rows[0])
    if rng.random() < 0.4:
        for row, copies in zip(rows, ["Copies", *rng.choices("123", k=len(rows))], strict=False):
            row.append(copies)
    if rng.random() < 0.4:
        rows[:1] = [
            ["Name", "Stats", *[""] * (width - 2), *rows[0][width:]],
            ["", *rows[0][1:width]],
        ]
    rows = [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    if rng.random() < 0.4:
        start = rng.randrange(len(rows))
        for row, note in zip(rows[start:], [["Mean", "5.5"], ["Most", "9"]], strict=False):
            row += ["", *note]
    if rng.random() < 0.3:
        rows.append(["Total", *["100"] * (width - 1)])
    return [["My deck"], []] * rng.randrange(2) + rows


def save(rng, path, rows):
    csv.writer(text := io.StringIO(), delimiter=rng.choice(",;\t")).writerows(rows)
    path.write_bytes(text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    return path


@pytest.mark.parametrize("seed", range(3))
def test_a_deck_reads_the_same_in_any_layout_and_its_copy_holds_any_edits(tmp_path, seed):
    rng, copy = random.Random(seed), tmp_path / "copy.csv"
    for _ in range(30):
        values, rows = random_deck(rng)
        found = deck(save(rng, tmp_path / "deck.csv", laid := laid_out(rng, rows)))
        assert (found.categories, found.numbers.tolist()) == (rows[0][1:], values), laid
        assert found.names == NAMES[: len(values)]
        drawn = Space(found.cells()).draw(np.random.default_rng(seed), 1, found.values())[0]
        found.with_values(drawn).write(copy)
        assert deck(copy).values().tolist() == drawn.tolist(), laid


def spoiled(rng, rows):
    for _ in range(rng.randint(1, 3)):
        rng.choice(rows[1:])[rng.randrange(1, len(rows[0]))] = rng.choice(ODD)
    if rng.random() < 0.2:
        rows[0][2] = rows[0][1]
    if rng.random() < 0.2:
        rows[3].append("1")
    if rng.random() < 0.3:
        for row, cell in zip(rows, ["Roll", *rng.choices(ODD, k=len(rows))], strict=False):
            row.insert(1, cell)
    return rows


@pytest.mark.parametrize("seed", range(3))
def test_every_piece_of_advice_works(tmp_path, seed):
    rng, followed = random.Random(seed), 0
    for _ in range(30):
        path = save(rng, tmp_path / "deck.csv", rows := spoiled(rng, random_deck(rng)[1]))
        message = faults(path)
        for advice in advised(message):
            after = faults(path, *advice)
            assert after != message and advice not in advised(after), (rows, message, advice)
        given = [setting for advice in advised(message) for setting in advice]
        assert not faults(path, *given), (rows, message)
        for warning in deck(path, *given).warnings():
            for advice in advised(warning):
                assert warning not in deck(path, *given, *advice).warnings(), (rows, warning)
        followed += len(given)
    assert followed > 30
