"""A tournament's tables, for the terminal and the report alike."""

from evenhand.protocol.blocks import Grid
from evenhand.report.words import Json, interval, percent

FAULTS = (
    "A bot that makes an illegal move, raises an exception or runs out of time loses that move, and"
    " the game makes a neutral one for it. A function that ran out of time is not called again in"
    " that game."
)


def faults_grid(faults: list[Json]) -> Grid:
    rows = [
        [f["bot"], f["kind"], f"{f['file']}, line {f['line']}", f["cause"], f"{f['count']:,}"]
        for f in faults
    ]
    return Grid(["Bot", "Fault", "Where", "The first time", "Moves lost"], rows, text_columns=4)


def ratings_grid(result: Json) -> Grid:
    rows = [
        [bot["name"] + " (peeks)" * bot["peeks"], interval(bot["rating"]), f"{bot['elo']:,.0f}"]
        for bot in result["bots"]
    ]
    header = ["Bot", "Bradley-Terry rating", "Elo"]
    if faults := result.get("faults"):
        header.append("Moves lost to faults")
        for row, bot in zip(rows, result["bots"], strict=True):
            row.append(f"{sum(f['count'] for f in faults if f['bot'] == bot['name']):,}")
    return Grid(header, rows)


def head_to_head_grid(result: Json) -> Grid:
    names, shares = [bot["name"] for bot in result["bots"]], result["head_to_head"]
    rows = [[a, *("" if a == b else percent(shares[a][b]) for b in names)] for a in names]
    return Grid(["Points against", *names], rows)
