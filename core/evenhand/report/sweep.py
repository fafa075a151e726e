"""The part of any report that compares a sweep's settings or describes repeated runs."""

import math
from collections.abc import Sequence

from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Section
from evenhand.protocol.summary import (
    SEED,
    Interaction,
    Point,
    SettingEffect,
    SettingTest,
    Spread,
    Summary,
)
from evenhand.report import charts
from evenhand.report.sweep_findings import SweepFindings, matters
from evenhand.report.sweep_names import FigureName, SweepPage, setting_names
from evenhand.report.words import listed, number, setting_value

__all__ = ["SweepPage", "add_to"]

MAX_LEVELS = 60
MAX_COLUMNS = 12
MAX_CHARTS = 3
FEWEST_IN_A_BOX = 5
_HEADER = ["N", "Minimum", "Median (quartiles)", "Mean ± deviation", "Maximum"]
_METHOD = (
    "Where the test is paired, settings played the same deals, so the luck that they share cancels."
    " A setting's own effect is its average over the other settings, and a pairing's is what is"
    " left beyond both of those. The last column is how far apart the effect could truly put two"
    " settings. P-values are corrected for making all these tests."
)


def _described(row: Spread, figure: FigureName) -> list[str]:
    def shown(value: float) -> str:
        return number(value * figure.scale) + figure.unit

    median = f"{shown(row.median)} ({shown(row.q1)}, {shown(row.q3)})"
    mean = shown(row.mean) + ("" if row.sd is None else f" ± {number(row.sd * abs(figure.scale))}")
    return [f"{row.n:,}", shown(row.minimum), median, mean, shown(row.maximum)]


def _thinned(count: int, most: int) -> slice:
    return slice(None, None, math.ceil(count / most))


def _answer(found: SweepFindings, effect: SettingEffect) -> Marked:
    if matters(effect):
        return Marked("yes", "changed")
    if effect.setting == SEED:
        return Marked("only luck")
    if found.in_a_pairing(effect.setting, effect.figure):
        return Marked("in a pairing", "changed")
    if not effect.test:
        return Marked("too little to test")
    if not effect.test.at_most:
        return Marked("not seen")
    gap = found.figures[effect.figure].gap(effect.test.at_most)
    alike = len({level.mean for level in effect.levels}) == 1
    return Marked("not seen" if alike else "not clear", note=f"by {gap} at most")


def _boxes(found: SweepFindings, effects: Sequence[SettingEffect]) -> Charts:
    """Only where they show more than the table does: a spread, or more values than it holds."""
    pictures = {}
    for effect in (list(filter(matters, effects)) or effects[:1])[:MAX_CHARTS]:
        figure, levels, name = (
            found.figures[effect.figure],
            effect.levels,
            found.names[effect.setting],
        )
        if len(levels) > MAX_COLUMNS or levels[0].n >= FEWEST_IN_A_BOX:
            rows = [
                {"value": level.value}
                | {key: getattr(level, key) * figure.scale for key in charts.BOX}
                for level in levels[_thinned(len(levels), MAX_LEVELS)]
            ]
            title = f"{figure.title} ({figure.unit.strip()})" if figure.unit else figure.title
            pictures[f"sweep {figure.phrase} by {name}"] = charts.boxes(rows, name, title)
    return Charts(pictures)


def _setting(found: SweepFindings, line: str) -> Section:
    effects = found.effects[line]
    values = list(dict.fromkeys(level.value for effect in effects for level in effect.levels))
    columns = values[_thinned(len(values), MAX_COLUMNS)]
    rows: list[list[str | Marked]] = []
    for effect in effects[:MAX_LEVELS]:
        figure, means = found.figures[effect.figure], {v.value: v.mean for v in effect.levels}
        shown = dict(zip(means, figure.shown(*means.values()), strict=True))
        rows.append([figure.title, _answer(found, effect), *(shown.get(v, "") for v in columns)])
    blocks: list[str | Grid | Charts] = [
        Grid(["", "Does it matter?", *(f"At {value}" for value in columns)], rows, 2)
    ]
    if len(found.effects) > 1:
        blocks.append("These are averages over the other settings.")
    if len(columns) < len(values) or len(rows) < len(effects):
        blocks.append(f"Only some are shown; results.parquet has all {len(values):,} values.")
    if (pictures := _boxes(found, effects)).charts:
        blocks += [pictures, "Boxes span the middle half of the results, and whiskers all of them."]
    # Where only the pairings tell, averages over them would mislead.
    folded = found.in_a_pairing(line) and not any(map(matters, effects))
    return Section(f"The effect of {found.quoted(line)}", blocks, folded)


def _pairings(found: SweepFindings, pairs: Sequence[Interaction]) -> Section:
    moved, blocks = list(filter(matters, pairs)), list[str | Grid]()
    one, other = (found.names[line] for line in pairs[0].settings)
    for pair in (moved or pairs[:1])[:MAX_CHARTS]:
        figure, (down, across) = found.figures[pair.figure], pair.values
        some_rows, some = _thinned(len(down), MAX_LEVELS), _thinned(len(across), MAX_COLUMNS)
        means = [row[some] for row in pair.means[some_rows]]
        cells = iter(figure.shown(*(mean for row in means for mean in row)))
        rows = [
            [f"{one} = {value}", *(next(cells) for _ in across[some])] for value in down[some_rows]
        ]
        blocks.append(Grid([figure.title, *(f"{other} = {value}" for value in across[some])], rows))
    if len(down) > MAX_LEVELS or len(across) > MAX_COLUMNS:
        blocks.append("Only some pairings are shown; results.parquet has all.")
    return Section(f"Each pairing of {found.quoted(*pairs[0].settings)}", blocks, folded=not moved)


def _test_row(setting: str, figure: FigureName, test: SettingTest) -> list[str]:
    p = "< 0.001" if test.p_corrected < 0.001 else f"{test.p_corrected:.3f}"
    at_most = "" if test.at_most is None else figure.gap(test.at_most)
    return [setting, figure.title, test.test, f"{test.effect:.2f}", p, at_most]


def _tests(found: SweepFindings) -> list[Section]:
    tested = [(found.names[e.setting], e.figure, e.test) for e in found.comparison.by_setting]
    for pair in found.comparison.interactions:
        name = " with ".join(found.names[line] for line in pair.settings)
        tested.append((name, pair.figure, pair.test))
    rows = [_test_row(name, found.figures[figure], test) for name, figure, test in tested if test]
    header = ["Setting", "Figure", "Test", "Share beyond luck", "p", "At most"]
    blocks: list[str | Grid] = [_METHOD, Grid(header, rows, 3)]
    return [Section("How the settings were tested", blocks, folded=True)] if rows else []


def _spreads(found: SweepFindings, line: str) -> Section:
    rows = [
        [figure.title, level.value, *_described(level, figure)]
        for effect in found.effects[line]
        for figure in [found.figures[effect.figure]]
        for level in effect.levels[:MAX_LEVELS]
    ]
    grid = Grid(["Figure", found.names[line], *_HEADER], rows, 2)
    return Section(f"The spread at each value of {found.quoted(line)}", [grid], folded=True)


def _overall(found: SweepFindings, unit: str) -> Section:
    rows = []
    for row in found.comparison.overall:
        figure, note = (
            found.figures[row.figure],
            " (search scores)" if row.games == "search" else "",
        )
        rows.append([figure.title + note, *_described(row, figure)])
    grid = Grid(["Figure", *_HEADER], rows)
    return Section(f"Over all {unit}", [grid], folded=bool(found.effects))


def _where(point: Point) -> str:
    names = setting_names(list(point))
    return listed([f"{names[key]} = {setting_value(value)}" for key, value in point.items()])


def add_to(page: Page, summary: Summary) -> None:
    if not (comparison := summary.comparison):
        return
    wishes = page if isinstance(page, SweepPage) else SweepPage("")
    found, point = SweepFindings(comparison, wishes), summary.shown_setting
    rest = Section("One setting in detail", [f"The rest of this page is for {_where(point)}."])
    if point and wishes.covers_sweep:
        page.sections = [*wishes.side_by_side, rest, *page.sections]
        return
    sections = [_pairings(found, pairs) for pairs in found.pairs.values()]
    sections += [_setting(found, line) for line in found.effects]
    sections.sort(key=lambda section: section.folded)
    methods = [*_tests(found), *(_spreads(found, line) for line in found.effects)]
    if point and (findings := found.sentences()):
        # Its own findings would read as if they were of the whole sweep.
        rest = Section(rest.title, [*rest.blocks, page.verdict, *page.findings])
        page.findings = [*findings[1:], f"The details are for {_where(point)}. {page.verdict}"]
        page.verdict, page.tone = findings[0], ""
        page.sections = [*sections, *wishes.side_by_side, rest, *page.sections]
        page.sections += [_overall(found, wishes.unit), *methods]
    else:
        page.sections[1:1] = [_overall(found, wishes.unit), *sections, *methods]
