"""The report of a pack of levels."""

from typing import Any

from evenhand import Charts, Estimate, Grid, Marked, Page, Pictures, Section, charts, words
from evenhand_plugins.match3.report import curves, level_page
from evenhand_plugins.match3.report.findings import findings, flag_text
from evenhand_plugins.match3.studies.playtest_summary import (
    Calibration,
    Flag,
    PlaytestSummary,
    RatedLevel,
)

MOST_FINDINGS = 5
_FLAGS: dict[Flag, str] = {
    "impossible": "impossible level",
    "spike": "spike",
    "pure luck": "pure-luck level",
    "free win": "free win",
}
_SKILL_COLOURS = ["#08306b", "#2f7fc1", "#86bce0", "#1b9e77", "#66a61e", "#a6761d"]


def _in_points(estimate: Estimate) -> str:
    return words.interval(estimate, 100, " points")


def _curve(summary: PlaytestSummary) -> Any:
    names: dict[float, str] = {0: "careful (deviation 0)", 1: "random (deviation 1)"}
    lines = {
        names.get(skill, f"deviation {skill:g}"): {
            level.name: at.rate
            for level in summary.levels
            for at in level.by_deviation
            if at.deviation == skill
        }
        for skill in summary.skills
    }
    colours = [*(_SKILL_COLOURS * 4)[: len(lines) - 1], charts.GREY]
    flagged = [(v.name, v.win_rate.mean, ", ".join(v.flags)) for v in summary.levels if v.flags]
    return curves.over_levels(lines, colours, flagged)


def _grid(summary: PlaytestSummary) -> Grid:
    header = [
        "Level",
        "Flags",
        "Goal missed most",
        "Moves",
        "Win rate",
        "Careful",
        "Random",
        "Attempts",
        "Near misses",
    ]
    rows: list[list[str | Marked]] = [
        [
            level.name,
            Marked(", ".join(level.flags), "bad"),
            level.goals[0].goal if level.losses else "",
            str(level.moves),
            words.percent(level.win_rate),
            words.percent(level.careful),
            words.percent(level.random),
            words.interval(level.attempts.average) if level.attempts else "",
            words.percent(level.near_misses) if level.near_misses else "",
        ]
        for level in summary.levels
    ]
    return Grid(header, rows, 3)


def _fit_finding(fit: Calibration) -> str:
    text = (
        f"Your players are most like deviation {words.interval(fit.deviation)}. On levels left"
        f" out of the fit, the bot is off by {_in_points(fit.error)} on average; guessing the"
        f" players' mean is off by {_in_points(fit.error_of_guessing)}."
    )
    if not fit.beats_guessing:
        return f"{text} So it is not shown to predict them: add levels, or check the tactics."
    if fit.deviation.mean in (0, 1):
        better = (
            "better than the bot's best" if fit.deviation.mean == 0 else "worse than random moves"
        )
        return f"{text} That is the end of the range, so they may be {better}."
    return f"{text} Set `deviation: {fit.deviation.mean:.2f}` to rate and tune for them."


def _calibration(fit: Calibration) -> list[Section]:
    dots = [
        {"x": 100 * v.predicted, "y": 100 * v.players, "group": "", "size": 50} for v in fit.levels
    ]
    chart = charts.scatter(
        dots, "predicted from the other levels (%)", "players' win rate (%)", diagonal=True
    )
    rows = [
        [
            v.name,
            f"{v.players:.0%}",
            f"{v.predicted:.0%}",
            f"{100 * (v.predicted - v.players):+z.0f}",
        ]
        for v in sorted(fit.levels, key=lambda v: -abs(v.predicted - v.players))
    ]
    rows += [[name, "no data", f"{rate:.0%}", ""] for name, rate in fit.forecast.items()]
    grid = Grid(["Level", "Players", "Predicted", "Error, in points"], rows)
    return [
        Section(
            "The bot against your players",
            [_fit_finding(fit), Charts({"players against the bot": chart})],
        ),
        Section("Each level's prediction", [grid], folded=True),
    ]


def _details(level: RatedLevel, pictures: dict[str, str]) -> Section:
    return Section(
        f"{level.name}: {words.percent(level.win_rate)}",
        [" ".join(findings(level)), Pictures(pictures), level_page.goals_grid(level)],
        folded=True,
    )


def page(summary: PlaytestSummary) -> Page:
    levels, fit = summary.levels, summary.calibration
    worst_first = sorted(levels, key=lambda v: v.win_rate.mean / (v.neighbours or 1))
    flagged = [(flag, level) for flag in _FLAGS for level in worst_first if flag in level.flags]
    counts = {noun: sum(flag == each for each, _ in flagged) for flag, noun in _FLAGS.items()}
    found = words.listed([words.counted(count, noun) for noun, count in counts.items() if count])
    result = Page(
        f"These {len(levels):,} levels have"
        f" {found or 'no spike, and none is impossible or pure luck'}.",
        "bad" if flagged else "good",
    )
    result.findings = [
        f"{v.name}: {flag}. {flag_text(v, flag)}" for flag, v in flagged[:MOST_FINDINGS]
    ]
    if len(flagged) > MOST_FINDINGS:
        result.findings.append(f"The table below flags {len(flagged) - MOST_FINDINGS} more.")
    hardest, *_, easiest = sorted(levels, key=lambda level: level.win_rate.mean)
    deviations = {level.deviation for level in levels}
    skill = (
        f"deviation {deviations.pop():g}" if len(deviations) == 1 else "each level's own deviation"
    )
    result.findings.append(
        f"At {skill}, win rates run from {words.percent(hardest.win_rate)} on {hardest.name}"
        f" to {words.percent(easiest.win_rate)} on {easiest.name}, in"
        f" {levels[0].runs:,} runs each."
    )
    if fit:
        result.findings.append(_fit_finding(fit))
    more = (
        f"A spike takes {summary.spike:g} times the attempts of the levels around it. On a"
        " pure-luck level, random moves win four fifths as often as careful play. For one level's"
        " full report, add `rules: {level: NAME}` to the study."
    )
    result.sections = [
        Section(
            "The difficulty curve",
            [Charts({"difficulty curve": _curve(summary)}), level_page.PROXY],
        ),
        *(_calibration(fit) if fit else ()),
        Section("Every level", [_grid(summary), more]),
        *(_details(level, level.pictures) for level in levels if level.pictures),
    ]
    return result
