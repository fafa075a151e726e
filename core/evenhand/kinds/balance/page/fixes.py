"""The part of a balance report that sets the fixes side by side."""

from evenhand.kinds.balance.page.wording import aimed_at, aims, baseline_name, shown, size
from evenhand.kinds.balance.summary import BalanceSummary, Fix, Offer
from evenhand.protocol.blocks import Grid, Leading, Marked, Section
from evenhand.shell import quoted

MAX_LISTED = 40


def _row(summary: BalanceSummary, title: str | Marked, offer: Offer) -> list[str | Marked]:
    row = [title]
    for label, facts in aims(summary).items():
        mean, bracket, ends = shown(facts, offer.figures[label]).partition("(")
        tone = "good" if offer.met.get(label) else "bad" if label in offer.missed else ""
        row.append(Marked(mean.strip(), tone, bracket + ends))
    return row


def _own_row(summary: BalanceSummary) -> list[str | Marked]:
    own = Offer(
        figures=summary.baseline,
        met={label: facts.met_before for label, facts in summary.objectives.items()},
        missed=[label for label, facts in summary.objectives.items() if facts.missed_before],
    )
    return _row(summary, baseline_name(summary), own)


def _name(summary: BalanceSummary, fix: Fix) -> str:
    changed = size(len(fix.rule_changes), fix.edits)
    if summary.freedom.pool:
        return f"Choose, and change {changed}" if changed else "Choose, and change nothing"
    return f"Change {changed}"


def _header(summary: BalanceSummary) -> list[str]:
    return ["", *(facts.wording.title for facts in aims(summary).values())]


def _others(summary: BalanceSummary) -> list[Fix]:
    fixes = [*summary.alternatives, *summary.ladder[:-1]]
    return sorted(fixes, key=lambda fix: (len(fix.rule_changes), fix.edits))


def side_by_side(summary: BalanceSummary) -> Section:
    rows, facts = [_own_row(summary)], summary.objectives
    if summary.advice == "change":
        best = Offer(
            figures=summary.best,
            met={label: each.met for label, each in facts.items()},
            missed=[label for label, each in facts.items() if each.missed],
        )
        name = (
            f"Recommended: {_name(summary, summary.ladder[-1]).lower()}"
            if summary.ladder
            else "Recommended"
        )
        rows.append(_row(summary, Marked(name, "changed", summary.best_file), best))
        rows += [_row(summary, Marked(_name(summary, f), note=f.file), f) for f in _others(summary)]
    rows.append(["Target", *map(aimed_at, aims(summary).values())])
    games = max(each.games for each in facts.values())
    text = "Green meets the target and orange misses it; black is too near to tell, or has none."
    if games:
        text += f" The figures come from up to {games:,} games that played no part in the search."
    title = "The fixes side by side" if _others(summary) else "The figures"
    return Leading(title, [Grid(_header(summary), rows), text])


def _one_rule(summary: BalanceSummary) -> list[Section]:
    rows = [_own_row(summary)]
    for each in summary.suggestions:
        typed = (
            f"{k}={','.join(map(str, v)) if isinstance(v, list) else v}"
            for k, v in each.rules.items()
        )
        title = Marked(each.words, note=" ".join(f"--set {quoted(option)}" for option in typed))
        rows.append(_row(summary, title, each))
    text = "Each of these changes one rule and no value. To search on top of one, give its option."
    folded = bool(summary.rule_changes)
    section = Section("Or change just one rule", [text, Grid(_header(summary), rows)], folded)
    return [section] if summary.suggestions else []


def other_fixes(summary: BalanceSummary) -> list[Section]:
    lists: list[str | Grid] = [
        Grid(
            [f"{_name(summary, fix)} ({fix.file})"],
            [[line] for line in [*(f"{w}." for w in fix.rule_changes), *fix.changes][:MAX_LISTED]],
        )
        for fix in _others(summary)
    ]
    found = [Section("What the other fixes change", lists, folded=True)] if lists else []
    return [*found, *_one_rule(summary)]


def _target(label: str) -> str:
    return f"--target {quoted(f'{label}=90%')}"


def steering(summary: BalanceSummary) -> list[Section]:
    rows = [
        ["Keep a value, a row or a column as it is", "--lock NAME", "locked"],
        ["Change no value", "--max-edits 0", "objectives.edits.at_most"],
        ["Change no rule", "--with rule_changes=0", "rule_changes"],
        ["Allow larger edits", "--with plausible=0.5", "plausible"],
    ]
    rows += [
        [f"Another target: {facts.wording.title}", _target(label), f"objectives.{label}"]
        for label, facts in aims(summary).items()
    ]
    grid = Grid(["To", "Give evenhand balance", "Or set in a study"], rows, 3)
    return [Section("If this does not suit your game", [grid], True)] if summary.ladder else []
