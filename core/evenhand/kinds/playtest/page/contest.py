"""A playtest's few settings side by side, and the verdict where unlike bots share a table."""

from collections.abc import Sequence

from evenhand.kinds.playtest.summary import Lineup, LineupAtSetting, PlaytestSummary
from evenhand.protocol.blocks import Charts, Grid, Page, Section
from evenhand.report import charts
from evenhand.report.words import capital, counted, interval, percent, player, rate, spaced


def _other_keys(level: Lineup) -> list[str]:
    words = []
    for key, value in level.point.items() if isinstance(level, LineupAtSetting) else ():
        if isinstance(value, bool):
            value = "on" if value else "off"
        if key.split(".")[0] != "bots":
            words.append(f"{spaced(key.removeprefix('rules.'))} {value}")
    return words


def _lineups(summary: PlaytestSummary) -> Sequence[Lineup]:
    return summary.each_setting or [summary]


def _entrant(level: Lineup) -> int:
    """The bot that stands out: the rarest at the table, and of those the first."""
    bots = level.bots
    return min(range(len(bots)), key=lambda n: bots.count(bots[n]))


def _label(level: Lineup, fixed: bool) -> str:
    place = _entrant(level)
    mixed = len(set(level.bots)) > 1
    seat = f" as {player(place)}" if fixed and mixed else ""
    return ", ".join([level.bots[place] + seat, *_other_keys(level)])


def is_contest(summary: PlaytestSummary) -> bool:
    """Whether the wins say more of the bots than of the seats."""
    return summary.fixed_seats and all(len(set(each.bots)) > 1 for each in _lineups(summary))


def contest(summary: PlaytestSummary) -> Page:
    first, *others = _lineups(summary)

    def result(level: Lineup) -> str:
        place = _entrant(level)
        wins = rate(level.seats[place].win_rate.mean)
        where = "".join(f", with {key}" for key in _other_keys(level))
        return f"{level.bots[place]} wins {wins} of games as {player(place)}{where}."

    page = Page(result(first))
    page.findings = [
        *map(result, others),
        f"A fair share is {summary.fair_shares[_entrant(first)]:.0%}.",
    ]
    each = " for each setting" if others else ""
    page.findings.append(f"{counted(first.games, 'game')} were played{each}, with seats fixed.")
    return page


def side_by_side(summary: PlaytestSummary) -> list[Section]:
    if not (levels := summary.each_setting):
        return []
    labels = [_label(level, summary.fixed_seats) for level in levels]
    seats = range(min(len(level.seats) for level in levels))

    rows = [[f"{player(n)} wins", *(percent(v.seats[n].win_rate) for v in levels)] for n in seats]
    rows += [[f"{player(n)}'s score", *(interval(v.seats[n].score) for v in levels)] for n in seats]
    rows.append(["Unfinished", *(percent(level.unfinished) for level in levels)])
    rows.append(["Actions", *(interval(level.length) for level in levels)])
    shared = [name for name in summary.metrics if all(name in each.metrics for each in levels)]
    rows += [
        [capital(spaced(name)), *(interval(level.metrics[name]) for level in levels)]
        for name in shared
    ]
    dots = [
        {"label": player(n), "group": label, **level.seats[n].win_rate.json()}
        for n in seats
        for label, level in zip(labels, levels, strict=True)
    ]
    chart = charts.intervals(dots, "win rate", [], ".0%", width=420)
    return [Section("At each setting", [Grid(["", *labels], rows), Charts({"settings": chart})])]
