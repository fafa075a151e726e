"""The part of any report that compares a sweep's settings or describes repeated runs."""

from dataclasses import dataclass, field

from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Section
from evenhand.protocol.summary import SettingEffect, Spread, Summary
from evenhand.report import charts
from evenhand.report.words import listed, number

MAX_LEVELS = 60
MAX_CHARTS = 12
_HEADER = ["N", "Minimum", "Median (quartiles)", "Mean ± deviation", "Maximum"]


@dataclass
class SweepPage(Page):
    """A page that has a say in how a sweep is shown."""

    unit: str = "runs"
    """What each of the figures that are compared was measured on."""
    side_by_side: list[Section] = field(default_factory=list)
    """A few settings in full."""
    covers_sweep: bool = False
    """Whether its verdict is of all settings already, so that it needs no tests."""


def _described(row: Spread) -> list[str]:
    median = f"{number(row.median)} ({number(row.q1)}, {number(row.q3)})"
    mean = number(row.mean) + ("" if row.sd is None else f" ± {number(row.sd)}")
    return [f"{row.n:,}", number(row.minimum), median, mean, number(row.maximum)]


def _test_row(entry: SettingEffect) -> list[str | Marked]:
    means = [level.mean for level in entry.levels]
    span = f"{number(min(means))} to {number(max(means))}"
    if not (test := entry.test):
        return [entry.figure, "needs more runs or values", span, "", "", ""]
    verdict = Marked("yes", "bad") if test.matters else Marked("not shown")
    p = "< 0.001" if test.p_corrected < 0.001 else f"{test.p_corrected:.3f}"
    return [entry.figure, verdict, span, f"{test.effect:.2f}", p, test.test]


def _setting(name: str, entries: list[SettingEffect]) -> list[Section]:
    pictures = {}
    for entry in entries[:MAX_CHARTS]:
        every = -(-len(entry.levels) // MAX_LEVELS)
        pictures[f"sweep {entry.figure} by {name}"] = charts.boxes(
            [level.model_dump() for level in entry.levels[::every]], name, entry.figure
        )
    text = (
        "Boxes span the quartiles, and whiskers the extremes. The effect is the share of the"
        " variation that goes with this setting, from 0 to 1. P-values are corrected for making"
        " several tests."
    )
    if len(entries[0].levels) > MAX_LEVELS:
        text += (
            f" Only some of the {len(entries[0].levels):,} values are shown; results.parquet has"
            " all."
        )
    tests = Grid(
        ["Figure", "Does it matter?", "Means", "Effect", "p", "Test"],
        [_test_row(e) for e in entries],
        2,
    )
    rows = [
        [e.figure, level.value, *_described(level)]
        for e in entries
        for level in e.levels[:MAX_LEVELS]
    ]
    return [
        Section(f"The effect of {name}", [tests, Charts(pictures), text]),
        Section(
            f"Figures at each value of {name}",
            [Grid(["Figure", name, *_HEADER], rows, 2)],
            folded=True,
        ),
    ]


def add_to(page: Page, summary: Summary) -> None:
    if not (comparison := summary.comparison):
        return
    wishes = page if isinstance(page, SweepPage) else SweepPage("")
    rows = [
        [f"{row.figure} (search scores)" if row.games == "search" else row.figure, *_described(row)]
        for row in comparison.overall
    ]
    sections, findings = (
        [Section(f"Over all {wishes.unit}", [Grid(["Figure", *_HEADER], rows)])],
        [],
    )
    for name in dict.fromkeys(entry.setting for entry in comparison.by_setting):
        entries = [entry for entry in comparison.by_setting if entry.setting == name]
        sections += _setting(name, entries)
        if moved := [e.figure for e in entries if e.test and e.test.matters]:
            findings.append(f"{name} changes {listed(moved)}.")
        elif any(entry.test for entry in entries):
            findings.append(f"{name} has no effect that these runs can show.")
        else:
            findings.append(f"Testing whether {name} matters needs two values, and runs above 1.")
    point = summary.shown_setting
    if point and wishes.covers_sweep:
        rest = Section("The first setting in detail", ["The rest of this page is for that one."])
        page.sections = [*wishes.side_by_side, rest, *page.sections]
    elif point and findings:
        where = listed([f"{key} = {value}" for key, value in point.items()])
        page.findings = [
            *findings[1:],
            f"The rest of this page is for {where}. {page.verdict}",
            *page.findings,
        ]
        page.verdict, page.tone = findings[0], ""
        page.sections = wishes.side_by_side + sections + page.sections
    else:
        page.sections[1:1] = sections
