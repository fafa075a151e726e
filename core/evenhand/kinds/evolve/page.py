"""The report of an evolve study."""

from evenhand.kinds.evolve.summary import EvolveSummary
from evenhand.protocol.blocks import Charts, Grid, Page, Section
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import counted, number, rates


def _shown(value: object) -> str:
    return number(value) if isinstance(value, float) else str(value)


def _luck(summary: EvolveSummary) -> str:
    low, high = rates(summary.share.low, summary.share.high)
    own = (
        f"The true figure is from {low} to {high} for this saved champion. Another evolution"
        " gives another champion."
    )
    if not summary.comparison or (shares := summary.comparison.overall[0]).n < 2:
        return f"{own} Set runs above 1 to see how they vary."
    worst, best = rates(shares.minimum, shares.maximum)
    where = ", over all settings," if summary.shown_setting else ""
    return f"{own} Those of {shares.n:,} runs{where} took from {worst} to {best}."


def _verdict(summary: EvolveSummary) -> SweepPage:
    opponent = summary.opponent
    if summary.confirmed:
        result = SweepPage(f"The evolved champion beats {opponent}.", "good")
    else:
        tone = "bad" if summary.gain.high < 0 else ""
        result = SweepPage(f"The evolved champion is not clearly better than {opponent}.", tone)
    share, usual = rates(summary.share.mean, summary.share.mean - summary.gain.mean)
    why = "its better half had settled" if summary.converged else "it reached its limit"
    generations = counted(len(summary.generations.best), "generation")
    result.findings = [
        f"It takes {share} of the points in {counted(summary.games, 'fresh game')}, where"
        f" {opponent} would take {usual}.",
        _luck(summary),
        "The champion is saved as champion.json. Name that file wherever a bot goes.",
        f"The evolution stopped after {generations}, as {why}.",
    ]
    result.titles = {"share": "The champion's share of the points"}
    result.scales, result.units = {"share": 100}, {"share": "%"}
    return result


def page(summary: EvolveSummary) -> Page:
    history, opponent, result = summary.generations, summary.opponent, _verdict(summary)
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
        Section("By generation", [Charts(pictures), text], folded=True),
    ]
    return result
