"""The part of a balance report that offers fixes of each size, and changes of rules."""

from shlex import quote

from evenhand.kinds.balance.summary import BalanceSummary, Fix, ObjectiveFacts, Offer
from evenhand.protocol.blocks import Charts, Grid, Marked, Section
from evenhand.report import charts
from evenhand.report.words import between, counted, interval, listed, number

MAX_LISTED = 40


def _aims(summary: BalanceSummary) -> dict[str, ObjectiveFacts]:
    return {k: facts for k, facts in summary.objectives.items() if not facts.counts_edits}


def _size(fix: Fix) -> str:
    edits = fix.edits
    return counted(int(edits), "edit") if edits % 1 == 0 else f"edits of size {number(edits)}"


def _baseline(summary: BalanceSummary) -> Offer:
    met = {label: facts.met_before for label, facts in summary.objectives.items()}
    return Offer(figures=summary.baseline, met=met)


def _gains(summary: BalanceSummary, offer: Offer) -> str:
    """The objectives that needed to be better than in the user's design, and clearly are."""
    gains = []
    for label, facts in _aims(summary).items():
        old, new = summary.baseline[label], offer.figures[label]
        clear = new.high < old.low or new.low > old.high
        if clear and not facts.met_before and _cost(facts, new.mean) < _cost(facts, old.mean):
            gains.append(f"{label} from {old.mean:,.3g} to {interval(new)}")
    return listed(gains)


def _cost(facts: ObjectiveFacts, value: float) -> float:
    if facts.at_least is not None and facts.at_most is not None:
        return abs(value - (facts.at_least + facts.at_most) / 2)
    return value if facts.better == "lower" else -value


def verdict(summary: BalanceSummary, missed: list[str]) -> str:
    best, aims = summary.ladder[-1], _aims(summary)
    targeted = [label for label, facts in aims.items() if facts.met is not None]
    if not best.edits:
        if targeted and not missed:
            return "Your design already meets every target. Change nothing."
        return "The search found no edit that clearly helps."
    if missed and not _gains(summary, best):
        return f"The search found no fix that clearly helps. Its best misses on {listed(missed)}."
    make = f"Make {_size(best)}"
    if not targeted:
        return f"{make}: that is the best fix found. The study sets no targets."
    if not missed:
        return f"{make}, and your design meets every target."
    met = f"{len(targeted) - len(missed)} of {counted(len(targeted), 'target')}"
    return f"The best fix found, with {_size(best)}, meets {met}. It misses on {listed(missed)}."


def findings(summary: BalanceSummary) -> list[str]:
    """For those who would change less: the smallest fix that buys anything, and the best rule."""
    steps = [(f"Just {_size(fix)} would take", fix) for fix in summary.ladder[:-1]]
    rules = [(f"Or edit nothing. {each.words}: that takes", each) for each in summary.suggestions]
    found = []
    for offers in (steps, rules):
        gains = ((words, _gains(summary, offer)) for words, offer in offers)
        found += [f"{words} {gain}." for words, gain in gains if gain][:1]
    if summary.ladder and not summary.targets_met:
        found.append("To get nearer, allow more edits or more evaluations, or lock less.")
    return found


def _row(summary: BalanceSummary, title: str | Marked, offer: Offer) -> list[str | Marked]:
    row = [title]
    for label in _aims(summary):
        mean, bracket, ends = interval(offer.figures[label]).partition("(")
        tone = {None: "", True: "good", False: "bad"}[offer.met.get(label)]
        row.append(Marked(mean.strip(), tone, bracket + ends))
    return row


def _fixes(summary: BalanceSummary) -> list[Section]:
    fixes, aims = [fix for fix in summary.ladder if fix.edits], _aims(summary)
    if not fixes:
        return []
    rows = [_row(summary, "None", _baseline(summary))]
    rows += [_row(summary, Marked(_size(r), note=r.file), r) for r in fixes]
    rows.append(["Target", *(between(facts.at_least, facts.at_most) for facts in aims.values())])
    steps = [("none", summary.baseline), *((_size(r), r.figures) for r in fixes)]
    pictures = {
        f"ladder {label}": charts.intervals(
            [{"label": name, **figures[label].json()} for name, figures in steps],
            label,
            [facts.at_least, facts.at_most],
            width=170,
        )
        for label, facts in aims.items()
    }
    text = (
        "Each row is a fix of its own, saved in the file named under it. All were measured on the"
        " same fresh games. Green meets the target."
    )
    advice = (
        "If an edit does not suit your theme, lock that cell or bound how far values may move"
        " (--lock and --within; in a study, locked and bounds), and search again."
    )
    lists = [
        Grid(
            [f"{_size(fix).capitalize()}{', recommended' if fix is fixes[-1] else ''}"],
            [[c] for c in fix.changes[:MAX_LISTED]],
        )
        for fix in reversed(fixes)
    ]
    meanings = " ".join(f"{label}: {facts.about}" for label, facts in aims.items())
    blocks: list[str | Grid | Charts] = [
        text,
        Grid(["Fix", *aims], rows),
        meanings,
        Charts(pictures),
        lists[0],
        advice,
    ]
    found = [Section("What to change, and what each step buys", blocks)]
    if len(lists) > 1:
        found.append(Section("The smaller fixes", lists[1:], folded=True))
    return found


def sections(summary: BalanceSummary) -> list[Section]:
    rows = []
    for each in summary.suggestions:
        typed = (
            f"{k}={','.join(map(str, v)) if isinstance(v, list) else v}"
            for k, v in each.rules.items()
        )
        title = Marked(each.words, note=" ".join(f"--set {quote(option)}" for option in typed))
        rows.append(_row(summary, title, each))
    text = (
        "These change a rule and leave your design as it is. Balance again with one to combine the"
        " two."
    )
    grid = Grid(["Change", *_aims(summary)], [_row(summary, "None", _baseline(summary)), *rows])
    return (
        [*_fixes(summary), Section("Or change a rule", [text, grid])] if rows else _fixes(summary)
    )
