"""The report of a tournament."""

from evenhand.kinds.tournament.grids import head_to_head_grid, ratings_grid, winner
from evenhand.kinds.tournament.summary import TournamentSummary
from evenhand.protocol.blocks import Charts, Page, Section
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import counted


def page(summary: TournamentSummary) -> Page:
    bots, (verdict, margin) = summary.bots, winner(summary)
    names, shares = [bot.name for bot in bots], summary.head_to_head
    deals = f"{counted(summary.rounds, 'deal')} for every seating"
    result = SweepPage(
        verdict, findings=[margin, f"{counted(summary.games, 'game')} were played: {deals}."]
    )
    result.titles = {
        row.figure: f"The rating of {row.figure.removeprefix('rating/')}"
        for row in (summary.comparison.overall if summary.comparison else ())
    }
    dots = charts.intervals([{"label": bot.name, **bot.rating.json()} for bot in bots], "rating")
    cells = [{"row": a, "column": b, "share": e.mean} for a in names for b, e in shares[a].items()]
    scale = "The average bot rates 1,500, and 400 more means odds of 10 to 1."
    method = (
        "The rating is Bradley-Terry's, which weighs all games alike, so rank by it. Elo follows"
        " the latest games, and wanders by about 50."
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
        Section("How bots are rated", [method], folded=True),
    ]
    return result
