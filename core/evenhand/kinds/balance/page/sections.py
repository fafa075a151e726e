"""The verdict and the sections of a balance report."""

from dataclasses import replace
from itertools import combinations
from typing import Any

from evenhand.kinds.balance.page import evolved, fixes
from evenhand.kinds.balance.summary import (
    BalanceSummary,
    DesignRow,
    ObjectiveFacts,
    search_column,
)
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Pictures, Section
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import between, counted, exactly, interval, listed

MAX_PAIRS = 6
MAX_ROWS = 100  # of a longer design, only the changed rows are shown
MAX_CHANGES = 40  # more are easier to read in the grid


def _target(facts: ObjectiveFacts) -> str:
    return between(facts.at_least, facts.at_most, facts.percent) or f"{facts.better} is better"


def _guides(facts: ObjectiveFacts) -> list[float | None]:
    return [facts.at_least, facts.at_most]


def _met(met: bool | None) -> Marked:
    if met is None:
        return Marked("")
    return Marked("met", "good") if met else Marked("missed", "bad")


def _baseline_name(summary: BalanceSummary) -> str:
    return "Random designs" if summary.from_nothing else "Your design"


def _change(summary: BalanceSummary, label: str) -> str:
    best, before, facts = (
        summary.best[label],
        summary.baseline[label],
        summary.objectives[label],
    )
    if best == before:
        text = f"{label} stays at {interval(best)}"
    elif best.low <= before.high and before.low <= best.high:
        text = f"{label} is {interval(best)}, not clearly different from {interval(before)}"
    else:
        way = "falls" if best.mean < before.mean else "rises"
        text = f"{label} {way} from {interval(before)} to {interval(best)}"
    if facts.met is None:
        return f"{text}; {_target(facts)}."
    return f"{text}; the target, {_target(facts)}, is {'met' if facts.met else 'missed'}."


def _verdict(summary: BalanceSummary) -> Page:
    targeted = [label for label, facts in summary.objectives.items() if facts.met is not None]
    missed = [label for label in targeted if not summary.objectives[label].met]
    if not targeted:
        page = Page("This design is the best compromise found. The study sets no targets.")
    elif not missed:
        page = Page("The recommended design meets every target.", "good")
    elif summary.front_meeting_targets:
        page = Page(
            "The recommended design met every target when it was picked, but misses on"
            f" {listed(missed)} when measured again.",
            "bad",
        )
    else:
        page = Page(
            f"No design on the front meets every target. The nearest misses on {listed(missed)}.",
            "bad",
        )
    if rules := summary.best_rules:
        before = summary.design.rules_before
        changes = [f"{name} to {value} (it was {before[name]})" for name, value in rules.items()]
        page.findings.append(f"Set {listed(changes)}.")
    if summary.ladder:
        page.verdict = fixes.verdict(summary, missed) or page.verdict
    aims = [label for label, facts in summary.objectives.items() if not facts.counts_edits]
    page.findings += [_change(summary, label) for label in aims]
    against = "random designs" if summary.from_nothing else "your design"
    page.findings.append(
        f"These compare it with {against}, on games that played no part in finding it. It is saved"
        f" as {summary.best_file}."
    )
    return page


def _luck(summary: BalanceSummary) -> list[str]:
    """Point out search scores that flatter the front by a tenth or more."""
    findings = []
    for label, facts in summary.objectives.items():
        fresh, search = (summary.front_means[key] for key in (label, search_column(label)))
        flattery = {"lower": fresh - search, "higher": search - fresh}.get(facts.better, 0)
        if flattery > 0.1 * abs(fresh):
            findings.append(
                f"Over the front, {label} averaged {search:.3f} in the search but {fresh:.3f} on"
                " fresh games. The search kept the designs that were lucky in their"
                f" {facts.search_games:,} games."
            )
    return findings


def _against_baseline(summary: BalanceSummary) -> Section:
    rows: list[list[str | Marked]] = []
    pictures, before = {}, _baseline_name(summary)
    for label, facts in summary.objectives.items():
        best, baseline = summary.best[label], summary.baseline[label]
        games = f"{facts.games:,}" if facts.games else "exact"
        about = Marked(label, note=f"{facts.about} ({facts.spec})")
        rows.append(
            [about, interval(baseline), interval(best), _target(facts), _met(facts.met), games]
        )
        dots = [
            {"label": n, "group": n, **e.json()}
            for n, e in ((before, baseline), ("Recommended", best))
        ]
        pictures[f"baseline {label}"] = charts.intervals(
            dots,
            label,
            _guides(facts),
            colours=[charts.GREY, charts.ORANGE],
            width=160,
            legend=False,
        )
    header = ["Objective", before, "Recommended", "Target", "", "Games"]
    note = "A target, the dashed line, counts as met only if the whole interval is inside it."
    return Section("Baseline against best", [Grid(header, rows), Charts(pictures), note])


def _dots(
    summary: BalanceSummary, x: str, y: str, x_in_search: bool = False
) -> list[dict[str, Any]]:
    return [
        {
            "x": row.score(x, x_in_search),
            "y": row.score(y),
            "group": "Recommended" if row.recommended else "On the front",
            "size": 140 if row.recommended else 36,
        }
        for row in sorted(summary.front, key=lambda row: row.recommended)
    ]


def _front(summary: BalanceSummary) -> Section:
    facts = summary.objectives
    varied = [label for label in facts if len({row.score(label) for row in summary.front}) > 1]
    axes = varied if len(varied) > 1 else [*varied, *(k for k in facts if k not in varied)][:2]
    pictures = {
        f"front {y} by {x}": charts.scatter(
            _dots(summary, x, y), x, y, _guides(facts[x]), _guides(facts[y])
        )
        for x, y in list(combinations(axes, 2))[:MAX_PAIRS]
    }
    text = (
        f"The front holds {counted(summary.front_size, 'design')}, shown here on fresh games and"
        " listed in front.csv."
    )
    if any(each.met is not None for each in facts.values()):
        text += f" Meeting every target: {summary.front_meeting_targets:,}."
    if len(facts) > 1:
        text += " Along a front, one objective improves only at another's cost."
    else:
        text += " With one objective, that is the search's best and the best on fresh games."
    return Section("The Pareto front", [text, Charts(pictures)])


def _convergence(summary: BalanceSummary) -> Section:
    history, pictures = summary.convergence, {}
    for label, facts in summary.objectives.items():
        rows = [
            {"x": x, "y": y, "group": f"{what} of the generation"}
            for what in ("median", "best")
            for x, y in zip(history["evaluations"], history[f"{what}/{label}"], strict=True)
        ]
        pictures[f"convergence {label}"] = charts.lines(rows, "evaluations", label, _guides(facts))
    text = (
        f"The search made {counted(summary.evaluations, 'evaluation')} with"
        f" {counted(summary.search_games, 'game')}. These are its own scores. If a line is still"
        " improving at the end, more evaluations will help."
    )
    return Section("Convergence", [text, Charts(pictures)])


def _search_against_fresh(summary: BalanceSummary) -> list[Section]:
    played = {label: facts for label, facts in summary.objectives.items() if facts.search_games}
    means = summary.front_means
    rows = [
        [k, f"{means[search_column(k)]:.3f}", f"{means[k]:.3f}", f"{f.search_games:,}"]
        for k, f in played.items()
    ]
    pictures = {
        f"search against fresh {k}": charts.scatter(
            _dots(summary, k, k, x_in_search=True),
            f"{k} in the search",
            f"{k} on fresh games",
            diagonal=True,
        )
        for k in played
    }
    text = (
        "A search keeps the designs that scored best on a few games, and so it keeps those that"
        " were lucky. On fresh games the luck is gone, which is why only fresh scores count as"
        " results. The further the dots lie from the diagonal, the more of the search's score was"
        " luck."
    )
    header = ["Mean over the front", "In the search", "On fresh games", "Games per search score"]
    return (
        [
            Section(
                "Search scores against fresh scores", [text, Grid(header, rows), Charts(pictures)]
            )
        ]
        if played
        else []
    )


def _design(summary: BalanceSummary) -> list[Section]:
    design = summary.design

    def cell(row: DesignRow, column: str) -> str | Marked:
        text = exactly(row.values[column]) if column in row.values else ""
        if column in row.before:
            return Marked(text, "changed", f"was {exactly(row.before[column])}")
        return text

    rows = [
        [row.name, *(cell(row, column) for column in design.columns)]
        for row in design.rows
        if row.before or len(design.rows) <= MAX_ROWS
    ]
    changed = sum(len(row.before) for row in design.rows)
    cells = sum(len(row.values) for row in design.rows)
    text = f"{changed:,} of {counted(cells, 'value')} changed."
    if summary.from_nothing:
        text = f"Values are rounded here; {summary.best_file} has them in full."
    blocks: list[str | Grid | Pictures] = [text]
    if 0 < len(design.changes) <= MAX_CHANGES and not summary.ladder:
        blocks.append(Grid(["What to change"], [[change] for change in design.changes]))
    before = {f"{caption}, before": svg for caption, svg in design.pictures_before.items()}
    blocks += [Pictures(design.pictures | before), Grid(["", *design.columns], rows)]
    return [Section("The recommended design", blocks)] if rows else []


def _under_each_bot(summary: BalanceSummary) -> list[Section]:
    rows: list[list[str | Marked]] = [
        [
            row.objective,
            f"{row.bot} (searched)" if row.searched else row.bot,
            interval(row.baseline),
            interval(row.best),
            _met(row.met),
        ]
        for row in summary.by_bot
    ]
    text = (
        "A design tuned for one bot may not hold for players of another skill. Here each objective"
        " is measured with its first bot replaced."
    )
    header = ["Objective", "Bot", _baseline_name(summary), "Recommended", "Target"]
    return (
        [Section("The result under each bot", [text, Grid(header, rows, text_columns=2)])]
        if rows
        else []
    )


def page(summary: BalanceSummary) -> Page:
    result = _verdict(summary)
    result.findings += fixes.findings(summary) + _luck(summary)
    measured = [_against_baseline(summary), *evolved.sections(summary)]
    search = [_front(summary), _convergence(summary), *_search_against_fresh(summary)]
    if summary.ladder:  # the fix comes first, and how it was found is there for the asking
        result.sections = [*fixes.sections(summary), *_design(summary), *measured]
        result.sections += [*_under_each_bot(summary), *(replace(s, folded=True) for s in search)]
    else:
        drawn = summary.design.pictures and not summary.from_nothing
        rest = [*_design(summary), *search] if drawn else [*search, *_design(summary)]
        result.sections = [*measured, *rest]
        result.sections += [*_under_each_bot(summary), *fixes.sections(summary)]
    if notes := summary.design.notes:
        result.sections.append(
            Section("How your file was read", [Grid([""], [[n] for n in notes])], True)
        )
    return SweepPage(**vars(result), unit="designs on the fronts")
