"""Bots' faults in words, for the terminal and the report alike."""

from collections.abc import Sequence

from evenhand.protocol.blocks import Grid
from evenhand.protocol.faults import FaultCount
from evenhand.report.words import counted

BRIEF, MOST_WARNINGS = 2, 10
ABOUT_FAULTS = (
    "A bot that makes an illegal move, raises an exception or runs out of time loses that move, and"
    " the game makes a neutral one for it. A function that ran out of time is not called again in"
    " that game."
)


def faults_grid(faults: Sequence[FaultCount]) -> Grid:
    rows = [[f.bot, f.kind, f"{f.file}, line {f.line}", f.cause, f"{f.count:,}"] for f in faults]
    return Grid(["Bot", "Fault", "Where", "The first time", "Moves lost"], rows, text_columns=4)


def fault_warnings(faults: Sequence[FaultCount], briefly: bool = False) -> list[str]:
    if briefly and len(faults) > BRIEF:
        bots = len({fault.bot for fault in faults})
        who = faults[0].bot if bots == 1 else f"{bots} bots"
        return [f"{who} lost {sum(f.count for f in faults):,} moves to faults, listed below."]
    lines = [
        f"{f.bot} lost {counted(f.count, 'move')} ({f.kind}) in {f.function}(), at {f.file}, line"
        f" {f.line}. The first, in game {f.game}: {f.cause}."
        for f in sorted(faults, key=lambda fault: -fault.count)[:MOST_WARNINGS]
    ]
    if (more := len(faults) - MOST_WARNINGS) > 0:
        lines.append(f"{more} more faults are listed under `faults` in the JSON.")
    return lines
