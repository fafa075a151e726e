"""A tournament's tables, for the terminal and the report alike."""

from evenhand.report.blocks import Grid
from evenhand.report.words import Json, interval, percent


def ratings_grid(result: Json) -> Grid:
    rows = [
        [bot["name"] + " (peeks)" * bot["peeks"], interval(bot["rating"]), f"{bot['elo']:,.0f}"]
        for bot in result["bots"]
    ]
    return Grid(["Bot", "Bradley-Terry rating", "Elo"], rows)


def head_to_head_grid(result: Json) -> Grid:
    names, shares = [bot["name"] for bot in result["bots"]], result["head_to_head"]
    rows = [[a, *("" if a == b else percent(shares[a][b]) for b in names)] for a in names]
    return Grid(["Points against", *names], rows)
