"""The report of an evolve study."""

from evenhand.kinds.evolve.summary import EvolveSummary
from evenhand.protocol.blocks import Charts, Grid, Page, Section
from evenhand.report import charts
from evenhand.report.words import counted, number, percent, points


def _shown(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)


def page(summary: EvolveSummary) -> Page:
    history, opponent = summary.generations, summary.opponent
    if summary.confirmed:
        result = Page(f"The evolved champion beats {opponent}.", "good")
    else:
        result = Page(f"The evolved champion is not clearly better than {opponent}.", "bad")
    why = "its better half had settled" if summary.converged else "it reached its limit"
    result.findings = [
        (
            f"On {counted(summary.games, 'fresh game')} it takes {percent(summary.share)} of"
            f" the points: {points(summary.gain)} against what {opponent} would take."
        ),
        f"The evolution stopped after {counted(len(history.best), 'generation')}, as {why}.",
        "The champion is saved as champion.json. Name that file wherever a bot goes.",
    ]
    rows = [
        [
            name,
            _shown(value),
            _shown(summary.defaults[name]),
            " to ".join(map(number, summary.ranges[name])),
        ]
        for name, value in summary.champion.items()
    ]

    def curve(series: dict[str, list[float]], title: str) -> object:
        dots = [
            {"x": n, "y": y, "group": label}
            for label, values in series.items()
            for n, y in enumerate(values, 1)
        ]
        return charts.lines(dots, "generation", title)

    ratings = {
        "best": history.best,
        "mean of the better half": history.survivors,
        "mean of the pool": history.pool,
    }
    pictures = {
        "rating by generation": curve(ratings, "Elo rating"),
        "diversity by generation": curve({"": history.diversity}, "diversity"),
        "leader by generation": curve(
            {"": history.leader_share}, "the leader's share of the points"
        ),
    }
    text = (
        "Elo only compares bots within the pool, so the last chart sets each generation's leader"
        f" against {opponent}. Diversity is the deviation of the better half's parameters, as a"
        " share of their ranges."
    )
    result.sections = [
        Section("The champion", [Grid(["Parameter", "Champion", "Before", "Range"], rows)]),
        Section("By generation", [Charts(pictures), text]),
    ]
    return result
