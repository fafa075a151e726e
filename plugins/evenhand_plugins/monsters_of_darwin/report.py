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


def _crossover(name: str) -> str:
    return name.replace("_", "-")


def _strength(drift: Estimate) -> str:
    """What becomes of a monster's attack plus defence."""
    if drift.low <= 0 <= drift.high:
        return f"changes by no more than {words.rounded(max(-drift.low, drift.high))[0]}"
    return f"{'rises' if drift.mean > 0 else 'falls'} by {words.rounded(abs(drift.mean))[0]}"


def _tone(varied: bool, drift: Estimate) -> str:
    if drift.low > CREEP or not varied:
        return "bad"
    return "good" if drift.high < CREEP else ""


def _verdict(summary: CampaignSummary) -> Page:
    usual, keen = summary.usual[summary.crossover][-1], summary.keen[summary.crossover][-1]
    start, matches = summary.starting_chromosomes, summary.matches[-1]
    varied = usual.chromosomes.low > 2 * start
    effect = "keeps the game varied" if varied else "adds little variety"
    page = Page(
        f"Coupling {effect}, and {creep(usual.power_drift)}.", _tone(varied, usual.power_drift)
    )
    variety = {name: summary.usual[name][-1].chromosomes.mean for name in CROSSOVERS}
    fewest, *_, most = sorted(variety, key=variety.__getitem__)
    top = max(ELEMENTS, key=lambda element: usual.shares[element].mean)
    share, even = words.rates(usual.shares[top].mean, 1 / len(ELEMENTS))
    page.findings += [
        (
            f"By match {matches}, players have met {usual.chromosomes.mean:,.0f} different"
            f" monsters, not the {start} that they start with. A match breeds about"
            f" {words.rounded(usual.new_monsters_per_match.mean)[0]}."
        ),
        (
            f"The average monster's attack plus defence {_strength(usual.power_drift)}. A rise of"
            f" {CREEP} or more counts as creep."
        ),
        (
            f"With keener players it {_strength(keen.power_drift)}: for"
            f" them, coupling {creep(keen.power_drift)}."
        ),
        (
            f"The most variety comes of {_crossover(most)} crossover, with {variety[most]:,.0f}"
            f" monsters, and the least of {_crossover(fewest)}, with {variety[fewest]:,.0f}."
        ),
        f"The commonest element ends as {top}, with {share} of monsters; an even share is {even}.",
        (
            f"This comes from {words.counted(summary.campaigns, 'campaign')} played by the bots"
            f" “{summary.bots.usual}” and “{summary.bots.keen}”, with"
            f" {_crossover(summary.crossover)} crossover unless another is named."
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
        rows += [
            {"x": x, "y": y, "group": _crossover(name)}
            for x, y in zip([0, *matches], means, strict=True)
        ]
    return charts.lines(rows, "matches", title)


def _grid(bot: str, courses: Courses, cells: Callable[[Progress], dict[str, str]]) -> Grid:
    """How each variant ends. `cells` gives its row, by the titles of the columns."""
    rows = {name: cells(stops[-1]) for name, stops in courses.items()}
    titles = next(iter(rows.values()))
    return Grid(
        [f"With {bot}", *titles], [[_crossover(name), *row.values()] for name, row in rows.items()]
    )


def _variety(summary: CampaignSummary) -> Section:
    def cells(end: Progress) -> dict[str, str]:
        return {
            "New monsters a match": words.interval(end.new_monsters_per_match),
            "Different monsters": words.interval(end.chromosomes),
            "Turns a session": words.interval(end.turns_per_session),
        }

    start, title = summary.starting_chromosomes, "different monsters"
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
        title = f"change in attack plus defence, with {bot}"
        return _course(courses, summary.matches, lambda stop: stop.power_drift, 0, title)

    usual, keen = (summary.bots.usual, summary.usual), (summary.bots.keen, summary.keen)
    return Section(
        "Power creep",
        [
            "How much stronger the average monster in both collections is than at the start.",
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
