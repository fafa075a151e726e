"""The tables that a playtest writes: a row for each level, and one for each run."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from evenhand import Table
from evenhand_plugins.match3.studies.playtest_summary import LevelRun, RatedLevel

LEVELS, RUNS = "levels.csv", "runs.csv"


def write_levels(folder: Path, levels: Sequence[RatedLevel], skills: Sequence[float]) -> None:
    header = ["level", "moves", "deviation", "win_rate", "win_rate_low", "win_rate_high", "flags"]
    header += [f"win_rate_at_{deviation:g}" for deviation in skills]
    rows = []
    for level in levels:
        rate = level.win_rate
        rounded = [round(value, 4) for value in (rate.mean, rate.low, rate.high)]
        by_skill = [at.mean for at in level.by_deviation if at.deviation in skills]
        rows.append([level.name, level.moves, level.deviation, *rounded, level.flags, *by_skill])
    Table.write_new(folder / LEVELS, header, rows)


def write_runs(folder: Path, runs: Iterable[tuple[str, Iterable[LevelRun]]], seed: int) -> None:
    """`runs` has each level's name and runs, read as they are needed: a pack has millions."""
    rows = ([name, seed, *run] for name, of_level in runs for run in of_level)
    Table.write_new(folder / RUNS, ["level", "seed", *LevelRun._fields], rows)
