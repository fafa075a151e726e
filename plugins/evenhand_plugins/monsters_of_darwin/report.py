"""The report of a campaign study."""

from collections.abc import Mapping
from typing import Any

from evenhand import Charts, Grid, Page, Pictures, Section, charts, words
from evenhand_plugins.monsters_of_darwin.genes import CROSSOVERS, ELEMENTS

Json = Mapping[str, Any]
CREEP = 0.1
"""A rise in mean attack plus defence that counts as power creep: a point for one monster in ten."""


def _drift(estimate: Json) -> str:
    return words.interval(estimate, sign="+")


def creep(drift: Json) -> str:
    if drift["low"] > CREEP:
        return "causes power creep"
    return "causes no power creep" if drift["high"] < CREEP else "may cause power creep"


def _verdict(summary: Json) -> Page:
    usual, keen = (summary[who][summary["crossover"]][-1] for who in ("usual", "keen"))
    start, matches = summary["starting_chromosomes"], summary["matches"][-1]
    varied = usual["chromosomes"]["low"] > 2 * start
    answer = creep(usual["power_drift"])
    page = Page(
        f"Coupling {'keeps the game varied' if varied else 'adds little variety'}, and {answer}.",
        "good" if varied and " no " in answer else "bad",
    )
    ends = sorted(CROSSOVERS, key=lambda name: summary["usual"][name][-1]["chromosomes"]["mean"])
    fewest, most = (
        f"{name} gives {words.interval(summary['usual'][name][-1]['chromosomes'])}"
        for name in (ends[0], ends[-1])
    )
    top = max(ELEMENTS, key=lambda element: usual[f"{element}_share"]["mean"])
    page.findings += [
        (
            f"A match breeds {words.interval(usual['new_monsters_per_match'])} monsters. After"
            f" {matches} matches there have been {words.interval(usual['chromosomes'])} different"
            f" chromosomes; with no coupling there are {start}."
        ),
        (
            f"With {summary['bots']['usual']}, mean attack moves by {_drift(usual['attack_drift'])}"
            f" and defence by {_drift(usual['defence_drift'])}. Their sum moves by"
            f" {_drift(usual['power_drift'])}; a rise of {CREEP} or more counts as creep."
        ),
        (
            f"With {summary['bots']['keen']} the sum moves by {_drift(keen['power_drift'])}: for"
            f" such players coupling {creep(keen['power_drift'])}."
        ),
        f"Of the crossovers, {most} chromosomes, and {fewest}.",
        (
            f"The commonest element ends as {top}, at {words.percent(usual[f'{top}_share'])} of the"
            " collections."
        ),
        (
            f"These are means over {words.counted(summary['campaigns'], 'campaign')}, with"
            f" {summary['crossover']} crossover unless another is named."
        ),
    ]
    return page


def _course(summary: Json, who: str, figure: str, title: str, start: float) -> Any:
    rows = [
        {"x": matches, "y": figures[figure]["mean"] if figures else start, "group": name}
        for name, stops in summary[who].items()
        for matches, figures in zip([0, *summary["matches"]], [None, *stops], strict=True)
    ]
    return charts.lines(rows, "matches", title)


def _grid(summary: Json, who: str, columns: Mapping[str, str], shown: Any) -> Grid:
    rows = [
        [name, *(shown(stops[-1][figure]) for figure in columns.values())]
        for name, stops in summary[who].items()
    ]
    return Grid([f"With {summary['bots'][who]}", *columns], rows)


def page(summary: Json) -> Page:
    result = _verdict(summary)
    variety = {
        "New monsters a match": "new_monsters_per_match",
        "Chromosomes": "chromosomes",
        "Turns a session": "turns_per_session",
    }
    drifts = {"Attack": "attack_drift", "Defence": "defence_drift", "Both": "power_drift"}
    shares = {element.capitalize(): f"{element}_share" for element in ELEMENTS}
    start = summary["starting_chromosomes"]
    growth = _course(summary, "usual", "chromosomes", "different chromosomes", start)
    creeping = {
        f"drift {who}": _course(summary, who, "power_drift", f"drift with {bot}", 0)
        for who, bot in summary["bots"].items()
    }
    result.sections = [
        Section(
            "Variety",
            [_grid(summary, "usual", variety, words.interval), Charts({"variety": growth})],
        ),
        Section(
            "Power creep",
            [
                (
                    "How far the mean of both collections has moved from that of the starting"
                    " monsters."
                ),
                *(_grid(summary, who, drifts, _drift) for who in summary["bots"]),
                Charts(creeping),
            ],
        ),
        Section("Elements", [_grid(summary, "usual", shares, words.percent)]),
        Section(
            "Family trees",
            [
                (
                    f"From one campaign, up to match {summary['matches_drawn']}. Parents stand"
                    " above their child, and each part keeps the colour of the starting monster"
                    " that it comes from."
                ),
                Pictures(summary["trees"]),
            ],
        ),
        Section("The starting monsters", [Pictures(summary["founders"])]),
        Section("Gallery", ["The latest children of that campaign.", Pictures(summary["gallery"])]),
    ]
    return result
