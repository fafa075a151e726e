"""A tournament's verdict and tables, for the terminal and the report alike."""

from evenhand.kinds.tournament.summary import Standings
from evenhand.protocol.blocks import Grid
from evenhand.report.words import interval, percent, rate


def winner(result: Standings) -> list[str]:
    """Who won, and by how much."""
    first, second, *others = (bot.name for bot in result.bots)
    duel = result.head_to_head[first][second]
    verdict = f"{first} is the strongest of {len(result.bots)} bots."
    if duel.low <= 0.5:
        verdict = f"{first} rates highest, but does not clearly beat {second}."
    runner_up = f"the runner-up, {second}" if others else second
    return [verdict, f"It takes {rate(duel.mean)} of the points against {runner_up}."]


def ratings_grid(result: Standings) -> Grid:
    marks = {bot.name: " (peeks)" for bot in result.bots if bot.peeks}
    marks |= dict.fromkeys(result.forfeits or (), " (forfeits)")
    rows = [
        [bot.name + marks.get(bot.name, ""), interval(bot.rating), f"{bot.elo:,.0f}"]
        for bot in result.bots
    ]
    header = ["Bot", "Rating", "Elo"]
    if faults := result.faults:
        header.append("Moves lost to faults")
        for row, bot in zip(rows, result.bots, strict=True):
            row.append(f"{sum(f.count for f in faults if f.bot == bot.name):,}")
    return Grid(header, rows)


def head_to_head_grid(result: Standings) -> Grid:
    names, shares = [bot.name for bot in result.bots], result.head_to_head
    rows = [[a, *("" if a == b else percent(shares[a][b]) for b in names)] for a in names]
    return Grid(["Its share of the points against", *names], rows)
