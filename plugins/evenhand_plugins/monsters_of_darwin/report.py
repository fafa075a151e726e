"""The report of a campaign study."""

from collections.abc import Callable, Sequence
from typing import Any

from evenhand import Charts, Estimate, Grid, Page, Pictures, Section, charts, words
from evenhand_plugins.monsters_of_darwin.campaign_summary import CampaignSummary, Courses, Progress
from evenhand_plugins.monsters_of_darwin.genes import CROSSOVERS, ELEMENTS

CREEP = 0.1
"""A rise in mean attack plus defence that counts as power creep: a point for one monster in ten."""


def _drift(estimate: Estimate) -> str:
    return words.interval(estimate, sign="+")


def creep(drift: Estimate) -> str:
    if drift.low > CREEP:
        return "causes power creep"
    return "causes no power creep" if drift.high < CREEP else "may cause power creep"


def _verdict(summary: CampaignSummary) -> Page:
    usual, keen = summary.usual[summary.crossover][-1], summary.keen[summary.crossover][-1]
    start, matches = summary.starting_chromosomes, summary.matches[-1]
    varied = usual.chromosomes.low > 2 * start
    effect = "keeps the game varied" if varied else "adds little variety"
    page = Page(
        f"Coupling {effect}, and {creep(usual.power_drift)}.",
        "good" if varied and usual.power_drift.high < CREEP else "bad",
    )
    variety = {name: summary.usual[name][-1].chromosomes for name in CROSSOVERS}
    ends = sorted(variety, key=lambda name: variety[name].mean)
    fewest, most = (f"{name} gives {words.interval(variety[name])}" for name in (ends[0], ends[-1]))
    top = max(ELEMENTS, key=lambda element: usual.shares[element].mean)
    page.findings += [
        (
            f"A match breeds {words.interval(usual.new_monsters_per_match)} monsters. After"
            f" {matches} matches there have been {words.interval(usual.chromosomes)} different"
            f" chromosomes; with no coupling there are {start}."
        ),
        (
            f"With {summary.bots.usual}, mean attack moves by {_drift(usual.attack_drift)}"
            f" and defence by {_drift(usual.defence_drift)}. Their sum moves by"
            f" {_drift(usual.power_drift)}; a rise of {CREEP} or more counts as creep."
        ),
        (
            f"With {summary.bots.keen} the sum moves by {_drift(keen.power_drift)}: for"
            f" such players coupling {creep(keen.power_drift)}."
        ),
        f"Of the crossovers, {most} chromosomes, and {fewest}.",
        (
            f"The commonest element ends as {top}, at {words.percent(usual.shares[top])} of the"
            " collections."
        ),
        (
            f"These are means over {words.counted(summary.campaigns, 'campaign')}, with"
            f" {summary.crossover} crossover unless another is named."
        ),
    ]
    return page


def _course(
    courses: Courses,
    matches: Sequence[int],
    figure: Callable[[Progress], Estimate],
    start: float,
    title: str,
) -> Any:
    rows = []
    for name, stops in courses.items():
        means = [start, *(figure(stop).mean for stop in stops)]
        rows += [{"x": x, "y": y, "group": name} for x, y in zip([0, *matches], means, strict=True)]
    return charts.lines(rows, "matches", title)


def _grid(bot: str, courses: Courses, cells: Callable[[Progress], dict[str, str]]) -> Grid:
    """How each variant ends. `cells` gives its row, by the titles of the columns."""
    rows = {name: cells(stops[-1]) for name, stops in courses.items()}
    titles = next(iter(rows.values()))
    return Grid([f"With {bot}", *titles], [[name, *row.values()] for name, row in rows.items()])


def _variety(summary: CampaignSummary) -> Section:
    def cells(end: Progress) -> dict[str, str]:
        return {
            "New monsters a match": words.interval(end.new_monsters_per_match),
            "Chromosomes": words.interval(end.chromosomes),
            "Turns a session": words.interval(end.turns_per_session),
        }

    start, title = summary.starting_chromosomes, "different chromosomes"
    growth = _course(summary.usual, summary.matches, lambda stop: stop.chromosomes, start, title)
    grid = _grid(summary.bots.usual, summary.usual, cells)
    return Section("Variety", [grid, Charts({"variety": growth})])


def _power_creep(summary: CampaignSummary) -> Section:
    def cells(end: Progress) -> dict[str, str]:
        return {
            "Attack": _drift(end.attack_drift),
            "Defence": _drift(end.defence_drift),
            "Both": _drift(end.power_drift),
        }

    def chart(bot: str, courses: Courses) -> Any:
        title = f"drift with {bot}"
        return _course(courses, summary.matches, lambda stop: stop.power_drift, 0, title)

    usual, keen = (summary.bots.usual, summary.usual), (summary.bots.keen, summary.keen)
    return Section(
        "Power creep",
        [
            "How far the mean of both collections has moved from that of the starting monsters.",
            _grid(*usual, cells),
            _grid(*keen, cells),
            Charts({"drift usual": chart(*usual), "drift keen": chart(*keen)}),
        ],
    )


def _elements(summary: CampaignSummary) -> Section:
    def cells(end: Progress) -> dict[str, str]:
        return {element.capitalize(): words.percent(share) for element, share in end.shares.items()}

    return Section("Elements", [_grid(summary.bots.usual, summary.usual, cells)])


def page(summary: CampaignSummary) -> Page:
    result = _verdict(summary)
    result.sections = [
        _variety(summary),
        _power_creep(summary),
        _elements(summary),
        Section(
            "Family trees",
            [
                (
                    f"From one campaign, up to match {summary.matches_drawn}. Parents stand"
                    " above their child, and each part keeps the colour of the starting monster"
                    " that it comes from."
                ),
                Pictures(summary.trees),
            ],
        ),
        Section("The starting monsters", [Pictures(summary.founders)]),
        Section("Gallery", ["The latest children of that campaign.", Pictures(summary.gallery)]),
    ]
    return result
