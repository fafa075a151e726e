"""A curve study's report."""

from evenhand.kinds.curve.summary import CurveSummary, Level
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Section
from evenhand.report import charts
from evenhand.report.words import counted, listed, percent, rate, rates

MOST_NAMED = 6


def _names(levels: list[Level]) -> str:
    more = [f"{len(levels) - MOST_NAMED} more"] if len(levels) > MOST_NAMED else []
    return listed([level.name for level in levels[:MOST_NAMED]] + more)


def _rating(summary: CurveSummary) -> Page:
    levels, spikes = summary.levels, [level for level in summary.levels if level.spike]
    first, last = rates(levels[0].win_rate.mean, levels[-1].win_rate.mean)
    course = f"The bot wins {first} of the first level and {last} of the last."
    if not spikes:
        return Page("No level is far harder than those around it.", "good", [course])
    verb = "is" if len(spikes) == 1 else "are"
    return Page(f"{_names(spikes)} {verb} far harder than the levels around.", "bad", [course])


def _tuning(summary: CurveSummary) -> Page:
    edited = [level for level in summary.levels if level.changes]
    missed = [level for level in summary.levels if level.missed]
    unsure = [level for level in summary.levels if level.met is False and not level.missed]
    action = f"Edit {counted(len(edited), 'level')}" if edited else "Change nothing"
    if missed:
        page = Page(f"{action}. That leaves {counted(len(missed), 'level')} off the curve.", "bad")
    else:
        page = Page(f"{action}, and no level is clearly off the curve.", "" if unsure else "good")
    for level in edited[:MOST_NAMED]:
        new, old = rates(level.tuned.mean, level.win_rate.mean)
        page.findings.append(
            f"{' '.join(level.changes)} It is then won {new} of the time, not {old}."
        )
    if missed:
        page.findings.append(
            f"Still off: {_names(missed)}. No value may move by more than {summary.within:.0%};"
            " to get nearer, raise `within`, `max_edits` or `budget`."
        )
    if unsure:
        page.findings.append(f"Too near the limit to tell: {_names(unsure)}. More `games` would.")
    return page


def _row(level: Level) -> list[str | Marked]:
    now = Marked(percent(level.win_rate), "bad" * level.spike, "spike" * level.spike)
    tone = "good" if level.met else "bad" * level.missed
    changes = " ".join(change.removeprefix(f"{level.name}: ") for change in level.changes)
    target = "" if level.target is None else rate(level.target)
    return [level.name, changes, now, target, Marked(percent(level.tuned), tone)]


def page(summary: CurveSummary) -> Page:
    tunes, levels = bool(summary.tuned_file), summary.levels
    result = _tuning(summary) if tunes else _rating(summary)
    result.findings.append(
        f"This comes from {counted(summary.games_played, 'game')} played by the bot"
        f" “{summary.bot}”. Its win rate predicts players' rates, and does not measure them."
    )
    series = {"As it is": [level.win_rate.mean for level in levels]}
    if tunes:
        series["Tuned"] = [level.tuned.mean for level in levels]
    dots = [
        {"x": number, "y": 100 * share, "group": group}
        for group, shares in (series | {"Target": [level.target for level in levels]}).items()
        for number, share in enumerate(shares, 1)
        if share is not None
    ]
    chart = charts.lines(dots, "level", "win rate, in per cent")
    grid = Grid(["Level", "Change", "Win rate", "Target", "Tuned"], [*map(_row, levels)], 2)
    if not tunes:
        grid = Grid(["Level", "Win rate"], [[row[0], row[2]] for row in grid.rows])
    blocks: list[str | Grid | Charts] = [Charts({"curve": chart.properties(width=560)}), grid]
    if tunes:
        blocks.append(
            f"{summary.tuned_file} has these changes. A target is met when the whole interval is"
            f" within {100 * summary.tolerance:g} points of it."
        )
    result.sections = [Section("The difficulty curve", blocks)]
    return result
