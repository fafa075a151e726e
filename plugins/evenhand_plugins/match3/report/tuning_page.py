"""The report of a pack's tuning."""

from evenhand import Charts, Estimate, Grid, Marked, Page, Section, charts, words
from evenhand_plugins.match3.report import curves
from evenhand_plugins.match3.report.level_page import PROXY
from evenhand_plugins.match3.studies.balance_summary import BalanceSummary, TunedLevel

MOST_FINDINGS = 8


def _finding(row: TunedLevel) -> str:
    change = f"change {words.listed(row.changes)}" if row.changes else "no change"
    was = f", from {row.before.mean:.0%}" if row.changes else ""
    return (
        f"{row.name}: {change}. It wins {words.percent(row.after)}{was}; the target is"
        f" {row.target:.0%}. {row.why or ''}"
    ).rstrip()


def _limit(within: float, one_step: bool) -> str:
    step = ", or by one if that is more" if one_step and within else ""
    return (
        f"A move limit or a goal may change by at most {within:.0%}{step}. To allow more, give"
        f" `--within {max(2 * within, 0.25):g}`, or raise `within` in the study."
    )


def page(summary: BalanceSummary) -> Page:
    rows, near = summary.levels, f"within {100 * summary.tolerance:g} points of"
    missed = [row for row in rows if not row.met]
    edits = words.counted(sum(len(row.changes) for row in rows), "edit")
    if len(rows) == 1:
        verdict = f"{rows[0].name} {'is not' if missed else 'is'} {near} its target"
    else:
        met = f"{len(rows) - len(missed)} of" if missed else "All"
        verdict = f"{met} {len(rows)} levels are {near} their targets"
    if any(row.changes for row in rows):
        verdict += f", after {edits}."
    elif missed:
        verdict += ". No edit that is allowed clearly helps."
    else:
        verdict += ". Change nothing."
    result = Page(verdict, "bad" if missed else "good")
    moved = sorted(
        (r for r in rows if r.met and r.changes),
        key=lambda r: -abs(r.before.mean - r.target),
    )
    result.findings = [_finding(row) for row in (missed + moved[:3])[:MOST_FINDINGS]]
    if summary.within is not None and (missed or moved):
        result.findings.append(_limit(summary.within, summary.one_step))
    result.findings.append(
        f"The levels are written to {summary.best_file}. Each was measured in"
        f" {summary.final_games:,} runs that the search never saw."
    )
    lines = {
        "target": {row.name: Estimate.exact(row.target) for row in rows},
        "before": summary.baseline,
        "after": summary.best,
    }
    chart = curves.over_levels(lines, [charts.ORANGE, charts.GREY, charts.BLUE])
    grid = Grid(
        ["Level", "Change", "Target", "Before", "After"],
        [
            [
                row.name,
                Marked(
                    "; ".join(row.changes) or "none",
                    "changed" if row.changes else "",
                    row.why or "",
                ),
                f"{row.target:.1%}",
                words.percent(row.before),
                Marked(words.percent(row.after), "good" if row.met else "bad"),
            ]
            for row in rows
        ],
        2,
    )
    how = (
        "The move limit is changed first, goal counts if no limit is near enough, and colours last."
        " An edit is kept only if it clearly helps in a second set of runs. A target is met when"
        " the whole interval is within the tolerance."
    )
    result.sections = [
        Section("The difficulty curve", [Charts({"difficulty curve": chart}), PROXY]),
        Section("Every level", [grid, how]),
    ]
    return result
