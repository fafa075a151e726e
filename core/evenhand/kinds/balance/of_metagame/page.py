"""Its report."""

from collections.abc import Iterator

from evenhand.kinds.balance.of_metagame.summary import Dropped, MetagameBalanceSummary
from evenhand.kinds.balance.sentences import clause, target
from evenhand.kinds.metagame.page import findings, patch
from evenhand.kinds.metagame.page.sections import folded, sections
from evenhand.protocol.blocks import Grid, Leading, Marked, Page, Pictures, Section
from evenhand.report.sweep import SweepPage
from evenhand.report.words import capital, counted, interval

_UNCHANGED = {
    "met": "Change nothing: the metagame meets every target.",
    "unclear": "Change nothing yet: these games do not show that a target is missed.",
    "no gain": "No small fix clearly helps, once players have chosen again.",
}


def _gains(summary: MetagameBalanceSummary) -> list[str]:
    return [
        clause(aim.wording, summary.best[label].mean, summary.baseline[label].mean)
        for label, aim in summary.aims.items()
        if not aim.counts_edits and summary.best[label].mean != summary.baseline[label].mean
    ]


def _verdict(summary: MetagameBalanceSummary) -> tuple[str, str]:
    if summary.advice != "change":
        return _UNCHANGED[summary.advice], {"met": "good", "no gain": "bad"}.get(summary.advice, "")
    edits = counted(summary.edits, "edit")
    return f"With {edits}, {_gains(summary)[0]}.", "good" if summary.targets_met else ""


def _undone(summary: MetagameBalanceSummary, edits: Dropped) -> tuple[str, str]:
    """The figure that rebuilding moves most, with the old decks and with the new."""
    old, new = edits.with_old_decks, edits.rebuilt
    rates = [label for label, aim in summary.aims.items() if aim.wording.unit == "%"] or list(old)
    label = max(rates, key=lambda label: abs(new[label].mean - old[label].mean))
    words = summary.aims[label].wording
    return clause(words, old[label].mean), clause(words, new[label].mean)


def _cautions(summary: MetagameBalanceSummary) -> Iterator[str]:
    for label, aim in summary.aims.items():
        if not aim.met:
            state = "is missed" if aim.missed else "is too near to tell"
            wanted = target(aim.wording, aim.at_least, aim.at_most)
            figure = clause(aim.wording, summary.best[label].mean)
            yield f"A target {state}: {figure}, and the aim is {wanted}."
    for each in summary.dropped[:1]:
        old, new = _undone(summary, each)
        edits = " ".join(each.changes)
        yield f"Not advised: {edits} With the old decks {old}, but once players rebuild, {new}."


def _targets(summary: MetagameBalanceSummary) -> Section:
    versions = {"As it is": summary.baseline} | (
        {"With the fix": summary.best} if summary.after else {}
    )
    rows: list[list[str | Marked]] = []
    for label, aim in summary.aims.items():
        words, wanted = aim.wording, target(aim.wording, aim.at_least, aim.at_most)
        state = (
            Marked("met", "good")
            if aim.met
            else Marked("missed", "bad")
            if aim.missed
            else "too near to tell"
        )
        figures = [interval(each[label], words.scale, words.unit) for each in versions.values()]
        rows.append([words.title, *figures, wanted, state if wanted else ""])
    about = f"These are from games that the search never saw. {summary.games:,} were played in all."
    return Section("Targets", [Grid(["", *versions, "Target", ""], rows), about])


def _dropped(summary: MetagameBalanceSummary) -> Section:
    rows = [
        [" ".join(e.changes), *map(capital, _undone(summary, e)), e.leader] for e in summary.dropped
    ]
    header = ["Edits", "With the old decks", "Once players rebuild", "They build"]
    return Section("Edits that only look right", [Grid(header, rows, text_columns=4)])


def page(summary: MetagameBalanceSummary) -> Page:
    before, after = summary.before, summary.after
    result = SweepPage(*_verdict(summary))
    result.titles = {label: aim.wording.title for label, aim in summary.aims.items()}
    result.findings = [f"As it is: {findings.verdict(before)[0]}"]
    result.sections = [_targets(summary), *[_dropped(summary)] * bool(summary.dropped)]
    if not after:
        result.findings += [*_cautions(summary), *findings.findings(before)]
        result.sections += sections(before)
        return result
    result.findings += [
        f"With the fix: {findings.verdict(after)[0]}",
        *(f"{capital(gain)}." for gain in _gains(summary)[1:]),
        *_cautions(summary),
        *patch.side_effects(before, after),
        *findings.fresh_search(after),
    ]
    pictures = [Pictures(summary.pictures)] if summary.pictures else []
    fix = Leading("The fix", [*summary.changes, *pictures], lines=summary.changes)
    result.sections = [
        fix,
        *result.sections,
        patch.section(before, after),
        *sections(after, " with the fix"),
        *folded(sections(before, " as it is")),
    ]
    return result
