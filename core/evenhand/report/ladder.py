"""The part of a balance report that offers fixes of each size, and changes of rules."""

from shlex import quote
from typing import Any

from evenhand.protocol.blocks import Charts, Grid, Marked, Section
from evenhand.report import charts
from evenhand.report.words import Json, counted, interval, limits, listed, number

MAX_LISTED = 40


def _aims(summary: Json) -> dict[str, Json]:
    return {k: facts for k, facts in summary["objectives"].items() if not facts["counts_edits"]}


def _size(rung: Json) -> str:
    edits = rung["edits"]
    return counted(int(edits), "edit") if edits % 1 == 0 else f"edits of size {number(edits)}"


def _met(facts: Json, value: Json) -> bool | None:
    low, high = facts["at_least"], facts["at_most"]
    inside = (low is None or value["low"] >= low) and (high is None or value["high"] <= high)
    return None if facts["met"] is None else inside


def _gains(summary: Json, figures: Json) -> str:
    """The objectives that needed to be better than in the user's design, and clearly are."""
    gains = []
    for label, facts in _aims(summary).items():
        old, new = summary["baseline"][label], figures[label]
        clear = new["high"] < old["low"] or new["low"] > old["high"]
        if clear and not _met(facts, old) and _cost(facts, new["mean"]) < _cost(facts, old["mean"]):
            gains.append(f"{label} from {old['mean']:,.3g} to {interval(new)}")
    return listed(gains)


def _cost(facts: Json, value: float) -> float:
    if facts["better"] == "inside":
        return abs(value - (facts["at_least"] + facts["at_most"]) / 2)
    return value if facts["better"] == "lower" else -value


def verdict(summary: Json, missed: list[str]) -> str:
    best, aims = summary["ladder"][-1], _aims(summary)
    targeted = [label for label, facts in aims.items() if facts["met"] is not None]
    if not best["edits"]:
        if targeted and not missed:
            return "Your design already meets every target. Change nothing."
        return "The search found no edit that clearly helps."
    if missed and not _gains(summary, best["figures"]):
        return f"The search found no fix that clearly helps. Its best misses on {listed(missed)}."
    make = f"Make {_size(best)}"
    if not targeted:
        return f"{make}: that is the best fix found. The study sets no targets."
    if not missed:
        return f"{make}, and your design meets every target."
    met = f"{len(targeted) - len(missed)} of {counted(len(targeted), 'target')}"
    return f"The best fix found, with {_size(best)}, meets {met}. It misses on {listed(missed)}."


def findings(summary: Json) -> list[str]:
    """For those who would change less: the smallest fix that buys anything, and the best rule."""
    steps = [(f"Just {_size(rung)} would take", rung) for rung in summary["ladder"][:-1]]
    rules = [
        (f"Or edit nothing. {each['words']}: that takes", each) for each in summary["suggestions"]
    ]
    found = []
    for offers in (steps, rules):
        gains = ((words, _gains(summary, offer["figures"])) for words, offer in offers)
        found += [f"{words} {gain}." for words, gain in gains if gain][:1]
    if summary["ladder"] and not summary["targets_met"]:
        found.append("To get nearer, allow more edits or more evaluations, or lock less.")
    return found


def _row(summary: Json, title: str | Marked, figures: Json) -> list[str | Marked]:
    row = [title]
    for label, facts in _aims(summary).items():
        mean, bracket, ends = interval(figures[label]).partition("(")
        tone = {None: "", True: "good", False: "bad"}[_met(facts, figures[label])]
        row.append(Marked(mean.strip(), tone, bracket + ends))
    return row


def _ladder(summary: Json) -> list[Section]:
    rungs, aims = [rung for rung in summary["ladder"] if rung["edits"]], _aims(summary)
    if not rungs:
        return []
    rows = [_row(summary, "None", summary["baseline"])]
    rows += [_row(summary, Marked(_size(r), note=r["file"]), r["figures"]) for r in rungs]
    rows.append(["Target", *(limits({**facts, "percent": {}}) for facts in aims.values())])
    steps = [("none", summary["baseline"]), *((_size(r), r["figures"]) for r in rungs)]
    pictures = {
        f"ladder {label}": charts.intervals(
            [{"label": name, **figures[label]} for name, figures in steps],
            label,
            [facts["at_least"], facts["at_most"]],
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
            [f"{_size(rung).capitalize()}{', recommended' * (rung is rungs[-1])}"],
            [[c] for c in rung["changes"][:MAX_LISTED]],
        )
        for rung in reversed(rungs)
    ]
    meanings = " ".join(f"{label}: {facts['about']}" for label, facts in aims.items())
    blocks: list[Any] = [
        text,
        Grid(["Fix", *aims], rows),
        meanings,
        Charts(pictures),
        lists[0],
        advice,
    ]
    return [
        Section("What to change, and what each step buys", blocks),
        *[Section("The smaller fixes", lists[1:], folded=True)] * (len(lists) > 1),
    ]


def sections(summary: Json) -> list[Section]:
    rows = []
    for each in summary["suggestions"]:
        typed = (
            f"{k}={','.join(v) if isinstance(v, list) else v}" for k, v in each["rules"].items()
        )
        title = Marked(each["words"], note=" ".join(f"--set {quote(option)}" for option in typed))
        rows.append(_row(summary, title, each["figures"]))
    text = (
        "These change a rule and leave your design as it is. Balance again with one to combine the"
        " two."
    )
    grid = Grid(["Change", *_aims(summary)], [_row(summary, "None", summary["baseline"]), *rows])
    return _ladder(summary) + [Section("Or change a rule", [text, grid])] * bool(rows)
