"""The report of a tournament."""

from evenhand.kinds.tournament.grids import head_to_head_grid, ratings_grid
from evenhand.kinds.tournament.summary import TournamentSummary
from evenhand.protocol.blocks import Charts, Page, Section
from evenhand.report import charts
from evenhand.report.words import counted, interval, percent


def page(summary: TournamentSummary) -> Page:
    first, second, *_ = bots = summary.bots
    names, shares = [bot.name for bot in bots], summary.head_to_head
    duel = shares[first.name][second.name]
    if duel.low > 0.5:
        result = Page(f"{first.name} is the strongest of {len(bots)} bots.", "good")
    else:
        result = Page(f"{first.name} rates highest, but does not clearly beat {second.name}.")
    result.findings = [
        (
            f"It takes {percent(duel)} of the points against {second.name}, and rates"
            f" {interval(first.rating)}."
        ),
        (
            f"{counted(summary.games, 'game')} were played: {counted(summary.rounds, 'deal')}"
            " for every seating."
        ),
    ]
    dots = charts.intervals([{"label": bot.name, **bot.rating.json()} for bot in bots], "rating")
    cells = [{"row": a, "column": b, "share": e.mean} for a in names for b, e in shares[a].items()]
    scale = (
        "Both ratings start from 1,500, and 400 more means odds of 10 to 1. Bradley-Terry weighs"
        " all games alike, so rank by it. Elo follows the latest games, and wanders by about 50."
    )
    points = (
        "A win is a point and a draw is half. With more than two seats, a bot beats those that it"
        " outscores."
    )
    if summary.teams and len(summary.teams) == 1:
        points = "Each bot plays all the seats, and is compared with the others on the same deals."
    elif summary.teams:
        points += " A bot plays all the seats of a team."
    matrix = charts.heat_map(cells, names, "The row's share of the points")
    result.sections = [
        Section("Ratings", [ratings_grid(summary), Charts({"ratings": dots}), scale]),
        Section("Head to head", [points, Charts({"head to head": matrix})]),
        Section("Head to head, with intervals", [head_to_head_grid(summary)], folded=True),
    ]
    return result
