"""The sections of a playtest's report."""

from typing import TypeVar

from evenhand.kinds.playtest.page.contest import contest, is_contest, side_by_side
from evenhand.kinds.playtest.page.findings import gain, seat_name, verdict
from evenhand.kinds.playtest.summary import (
    PlaytestSummary,
)
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Section
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import counted, interval, percent

MAX_DOTS = 40
T = TypeVar("T")


def _seats(summary: PlaytestSummary) -> Section:
    seats, blocks = summary.seats, []
    rows = [
        [
            seat_name(n, len(seats)).capitalize(),
            percent(seat.win_rate),
            percent(seat.decided) if seat.decided else "",
            interval(seat.score),
        ]
        for n, seat in enumerate(seats)
    ]
    blocks.append(Grid(["Seat", "Wins", "Of decided games", "Score"], rows))
    if rates := summary.bot_win_rates:
        blocks.append(
            Grid(
                ["Bot", "Wins"],
                [[b, percent(r)] for b, r in zip(summary.bots, rates, strict=True)],
            )
        )
    dots = [
        {
            "label": seat_name(n, len(seats)),
            "group": ", ".join(level.bots),
            **(seat.decided or seat.win_rate).json(),
        }
        for n in range(len(seats))
        for level in summary.skills
        for seat in [level.seats[n]]
    ]
    title, fair = "share of decided games", list(dict.fromkeys(summary.fair_shares))
    return Section(
        "Seats", [*blocks, Charts({"seats": charts.intervals(dots, title, fair, ".0%", width=420)})]
    )


def _unopposed(summary: PlaytestSummary) -> Section:
    """In place of the seats and their verdicts, where one side plays against the game."""
    title, format_, shown = "win rate", ".0%", percent
    guides = summary.fair_shares[:1] if summary.verdicts.difficulty else []
    if summary.for_score:
        title, format_, shown, guides = "score", ",~f", interval, list(summary.for_score)
    rows: list[list[str | Marked]] = []
    dots = []
    for level in summary.skills:
        bots, seat, answer = ", ".join(level.bots), level.seats[0], level.verdicts.difficulty or ""
        figure = seat.score if summary.for_score else seat.win_rate
        result = Marked(shown(figure), "bad" if answer.startswith("too") else "", answer)
        rows.append([bots, f"{level.games:,}", result, interval(level.length)])
        dots.append({"label": bots, **figure.json()})
    grid = Grid(["Bots", "Games", title.capitalize(), "Length"], rows)
    chart = charts.intervals(dots, title, guides, format_, width=420)
    return Section("At each skill level", [grid, Charts({title: chart})])


def _skills(summary: PlaytestSummary) -> Section:
    def judged(text: str, answer: str | None) -> Marked:
        answer = answer or ""
        return Marked(text, "bad" if answer.startswith("favours") else "", answer)

    rows = []
    for level in summary.skills:
        row: list[str | Marked] = [", ".join(level.bots), f"{level.games:,}"]
        row += [judged(percent(level.seats[0].win_rate), level.verdicts.seats)]
        row += [judged(percent(level.draws), level.verdicts.draws), interval(level.length)]
        if summary.lead_changes:
            comebacks = percent(level.comebacks) if level.comebacks else ""
            row.append(judged(comebacks, level.verdicts.comebacks))
        rows.append(row)
    header = ["Bots", "Games", "Seat 0 wins", "Draws", "Length", "Comebacks"][: len(rows[0])]
    text = (
        "Seats are even if each one's share of decided games is within"
        f" {summary.tolerance * 100:g} points of a fair one."
    )
    return Section("At each skill level", [Grid(header, rows), text])


def _doublings(summary: PlaytestSummary) -> list[Section]:
    doublings = summary.ladder
    rows = [
        [r.bot, r.against, percent(r.share), gain(summary, r.gain), f"{r.games:,}"]
        for r in doublings
    ]
    if not doublings:
        return []
    dots = charts.intervals(
        [{"label": r.bot, **r.gain.json()} for r in doublings],
        "gain over the rung before",
        [0],
        "+.0%",
    )
    text = (
        "Each bot searches twice as much as the one before it. A game is deep while doubling keeps"
        " paying."
    )
    if summary.for_score:
        text += " Shares, and gains in the chart, are of the way from the worst score to the best."
    else:
        text += " A win is a point, and a draw shares one."
    grid = Grid(["Bot", "Against", "Share of the points", "Gain", "Games"], rows, 2)
    return [Section("Does skill pay?", [text, grid, Charts({"skill ladder": dots})])]


def _course(summary: PlaytestSummary) -> Section:
    edges, shares = summary.lengths.edges, summary.lengths.shares
    width = edges[1] - edges[0]
    bins = [
        {"start": e - 0.5, "end": e + width - 0.5, "share": s}
        for e, s in zip(edges, shares, strict=True)
    ]
    rows = [
        ["Actions in a game", interval(summary.length)],
        ["Unfinished games", percent(summary.unfinished)],
    ]
    rows += [
        [label, shown(estimate)]
        for label, shown, estimate in (
            ("Choices per decision", interval, summary.branching),
            ("Lead changes", interval, summary.lead_changes),
            ("Won from behind at halfway", percent, summary.comebacks),
        )
        if estimate
    ]
    rows += [[name, interval(estimate)] for name, estimate in summary.metrics.items()]
    picture = charts.bars(
        bins, "actions in a game (the outer bars include all beyond them)", "games"
    )
    return Section("How games go", [Grid(["", "Per game"], rows), Charts({"length": picture})])


def _actions(summary: PlaytestSummary) -> list[Section]:
    used, worth = summary.action_use, {p.name: p.worth for p in summary.parts}
    if not used:
        unnamed = "To see this, have the game name its kinds of action in actions and kind_of."
        return [Section("Action use", [unnamed])]
    order = {name: place for place, name in enumerate(worth)}
    used = sorted(used, key=lambda action: order.get(action.name, len(order)))
    columns = {
        "Action": [a.name for a in used],
        "Per game": [interval(a.per_game) for a in used],
        "Taken when open": [percent(a.when_open) for a in used],
        "Recorded value": [interval(v) if (v := a.recorded_value) else "" for a in used],
        _worth(summary): [gain(summary, v) if (v := worth.get(a.name)) else "" for a in used],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    blocks: list[str | Grid] = [Grid(list(columns), list(zip(*columns.values(), strict=True)))]
    if "Recorded value" in columns:
        blocks.append(
            "The recorded value is what the bot thought the action gained, each time it took it."
            " It is the bot's opinion; only the win rate shows what an action is really worth."
        )
    return [Section("Action use", blocks)]


def _worth(summary: PlaytestSummary) -> str:
    return "Win rate per copy" if summary.per_copy else "Win rate"


def _ends(items: list[T]) -> list[T]:
    return items if len(items) <= MAX_DOTS else items[: MAX_DOTS // 2] + items[-MAX_DOTS // 2 :]


def _parts(summary: PlaytestSummary) -> list[Section]:
    if not (parts := summary.parts):
        return []
    dots = [
        {"label": p.name, "group": p.flag or "near the average", **p.worth.json()}
        for p in _ends(parts)
    ]
    average = parts[0].worth.mean - parts[0].edge.mean
    title = f"{_worth(summary).lower()} with it, minus without it"
    picture = charts.intervals(dots, title, [average], "+.0%", width=420)
    text = (
        f"The same {counted(parts[0].deals, 'deal')} were played with and without each part,"
        " counting a draw as a shared win. The dashed line is the average. Intervals are widened"
        f" so that all {len(parts)} hold at once."
    )
    rows: list[list[str | Marked]] = [
        [p.name, gain(summary, p.worth), gain(summary, p.edge), Marked(p.flag, "bad")]
        for p in parts
    ]
    grid = Grid(["Part", "Worth", "Against the average", ""], rows)
    return [
        Section("What each part is worth", [text, Charts({"parts": picture})]),
        Section("Every part's figures", [grid], folded=True),
    ]


def _bans(summary: PlaytestSummary) -> list[Section]:
    if not (bans := summary.bans):
        return []
    pictures = {
        f"banned {kind}s": charts.intervals(
            [{"label": b.name, **b.loss.json()} for b in _ends(some)],
            f"win rate lost without the {kind}",
            [0],
            "+.0%",
        )
        for kind in ("action", "part")
        if (some := [ban for ban in bans if ban.kind == kind])
    }
    text = (
        f"On the same {counted(bans[0].deals, 'deal')}, one bot could use the action or part"
        " only when it had nothing else. A large loss marks what play depends on; none marks what"
        " could go. Intervals are widened so that all hold at once."
    )
    grid = Grid(
        ["Banned", "Kind", "Loss", ""],
        [[b.name, b.kind, gain(summary, b.loss), b.flag] for b in bans],
        2,
    )
    return [
        Section("Restricted play", [text, Charts(pictures)]),
        Section("Every ban's figures", [grid], folded=True),
    ]


def page(summary: PlaytestSummary) -> Page:
    contested = is_contest(summary)
    top = contest(summary) if contested else verdict(summary)
    if not summary.verdicts.seats:
        sections = [_unopposed(summary)]
    else:
        sections = [_seats(summary)] if contested else [_seats(summary), _skills(summary)]
    sections += [*_doublings(summary), _course(summary)]
    sections += [*_actions(summary), *_parts(summary), *_bans(summary)]
    return SweepPage(
        top.verdict,
        top.tone,
        top.findings,
        sections,
        side_by_side=side_by_side(summary),
        covers_sweep=contested and bool(summary.each_setting),
    )
