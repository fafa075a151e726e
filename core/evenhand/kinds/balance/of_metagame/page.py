"""Its report."""

from collections.abc import Iterator

from evenhand.kinds.balance.of_metagame.summary import MetagameBalanceSummary
from evenhand.kinds.balance.sentences import clause, joined, target
from evenhand.kinds.metagame.page import findings, patch
from evenhand.kinds.metagame.page.findings import whole
from evenhand.kinds.metagame.page.sections import folded, sections
from evenhand.protocol.blocks import Grid, Leading, Marked, Page, Pictures, Section
from evenhand.report.sweep import SweepPage
from evenhand.report.words import counted, interval

_UNCHANGED = {
    "met": "Change nothing: the metagame meets every target.",
    "unclear": "Change nothing yet: these games do not show that a target is missed.",
    "no gain": "No small fix clearly helps, once players have chosen again.",
}


def _verdict(summary: MetagameBalanceSummary) -> tuple[str, str]:
    if summary.advice != "change":
        return _UNCHANGED[summary.advice], {"met": "good", "no gain": "bad"}.get(summary.advice, "")
    gains = [
        clause(aim.wording, summary.best[label].mean, summary.baseline[label].mean)
        for label, aim in summary.aims.items()
        if not aim.counts_edits and summary.best[label].mean != summary.baseline[label].mean
    ]
    edits = counted(summary.edits, "edit")
    return f"With {edits}, {joined(gains)}.", "good" if summary.targets_met else ""


def _cautions(summary: MetagameBalanceSummary) -> Iterator[str]:
    for label, aim in summary.aims.items():
        if not aim.met:
            state = "is still missed" if aim.missed else "is too near to tell"
            wanted = target(aim.wording, aim.at_least, aim.at_most)
            figure = clause(aim.wording, summary.best[label].mean)
            yield f"A target {state}: {figure}, and the aim is {wanted}."
    for each in summary.dropped[:1]:
        yield (
            f"Not advised: {' '.join(each.changes)} With the old decks the best would win only"
            f" {whole(each.with_old_decks.mean)}, but players rebuild, and then {each.leader} leads"
            f" and the best wins {whole(each.rebuilt.mean)}."
        )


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
        [
            " ".join(each.changes),
            each.leader,
            whole(each.with_old_decks.mean),
            whole(each.rebuilt.mean),
        ]
        for each in summary.dropped
    ]
    header = ["Edits", "Players then build", "Best win rate, old decks", "Rebuilt"]
    return Section("Edits that only look right", [Grid(header, rows, text_columns=2)])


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
        *findings.pairs(before)[:1],
        f"With the fix: {findings.verdict(after)[0]}",
        *_cautions(summary),
        *patch.side_effects(before, after),
        *(f"With the fix: {line}" for line in findings.pairs(after)[:1]),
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
