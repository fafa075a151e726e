"""A playtest's few settings side by side, and the verdict where unlike bots share a table."""

from collections.abc import Callable

from evenhand.protocol.blocks import Charts, Grid, Page, Section
from evenhand.report import charts
from evenhand.report.words import Json, counted, interval, percent


def _other_keys(level: Json) -> list[str]:
    return [
        f"{key.removeprefix('rules.')} {('off', 'on')[value] if isinstance(value, bool) else value}"
        for key, value in level.get("point", {}).items()
        if key.split(".")[0] != "bots"
    ]


def _entrant(level: Json) -> int:
    """The bot that stands out: the rarest at the table, and of those the first."""
    bots = level["bots"]
    return min(range(len(bots)), key=lambda n: bots.count(bots[n]))


def _label(level: Json, fixed: bool) -> str:
    place = _entrant(level)
    mixed = len(set(level["bots"])) > 1
    seat = f" as Player {place + 1}" if fixed and mixed else ""
    return ", ".join([level["bots"][place] + seat, *_other_keys(level)])


def is_contest(summary: Json) -> bool:
    """Whether the wins say more of the bots than of the seats."""
    levels = summary.get("each_setting") or [summary]
    held = summary["settings"].get("fixed_seats", False)
    return held and all(len(set(level["bots"])) > 1 for level in levels)


def contest(summary: Json) -> Page:
    first, *others = summary.get("each_setting") or [summary]

    def result(level: Json) -> str:
        place = _entrant(level)
        wins = percent(level["seats"][place]["win_rate"])
        where = "".join(f", with {key}" for key in _other_keys(level))
        return f"{level['bots'][place]} wins {wins} of games as Player {place + 1}{where}."

    page = Page(result(first))
    page.findings = [*map(result, others), f"A fair share is {1 / len(first['seats']):.0%}."]
    each = " for each setting" * bool(others)
    page.findings.append(f"{counted(first['games'], 'game')} were played{each}, with seats fixed.")
    return page


def side_by_side(summary: Json) -> list[Section]:
    if not (levels := summary.get("each_setting")):
        return []
    labels = [_label(level, summary["settings"].get("fixed_seats", False)) for level in levels]
    seats = range(min(len(level["seats"]) for level in levels))

    def row(name: str, shown: Callable[[Json], str], *path: str | int) -> list[str]:
        cells = []
        for level in levels:
            for key in path:
                level = level[key]  # type: ignore[index]
            cells.append(shown(level))
        return [name, *cells]

    rows = [row(f"Player {n + 1} wins", percent, "seats", n, "win_rate") for n in seats]
    rows += [row(f"Player {n + 1}'s score", interval, "seats", n, "score") for n in seats]
    rows += [row("Unfinished", percent, "unfinished"), row("Actions", interval, "length")]
    shared = [
        name for name in summary["metrics"] if all(name in each["metrics"] for each in levels)
    ]
    rows += [row(name, interval, "metrics", name) for name in shared]
    dots = [
        {"label": f"Player {n + 1}", "group": label, **level["seats"][n]["win_rate"]}
        for n in seats
        for label, level in zip(labels, levels, strict=True)
    ]
    chart = charts.intervals(dots, "win rate", [], ".0%", width=420)
    return [Section("At each setting", [Grid(["", *labels], rows), Charts({"settings": chart})])]
