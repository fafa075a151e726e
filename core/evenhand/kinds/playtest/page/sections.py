"""The sections of a playtest's report."""

from evenhand.kinds.playtest.page.contest import contest, is_contest, side_by_side
from evenhand.kinds.playtest.page.findings import verdict
from evenhand.kinds.playtest.page.worth import ban_sections, gain, part_sections, worth_title
from evenhand.kinds.playtest.summary import PlaytestSummary
from evenhand.kinds.playtest.verdicts import FAVOURS, in_words
from evenhand.kinds.pricing.page import sections as price_sections
from evenhand.protocol.blocks import Charts, Grid, Marked, Page, Section
from evenhand.protocol.estimates import Estimate
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import capital, interval, percent, player, spaced

_OPINION = "The bot's own score"
_SHARES = {
    "draws": "Draws",
    "unfinished": "Unfinished games",
    "comebacks": "Wins from behind at halfway",
}
_COUNTS = {
    "length": "Actions in a game",
    "branching": "Choices per decision",
    "lead_changes": "Lead changes",
}


def _length(length: Estimate) -> str:
    return interval(length) if length.mean else "not given"


def _seats(summary: PlaytestSummary) -> Section:
    seats, blocks = summary.seats, []
    rows = [
        [
            player(n),
            percent(seat.win_rate),
            percent(seat.decided) if seat.decided else "",
            interval(seat.score),
        ]
        for n, seat in enumerate(seats)
    ]
    blocks.append(Grid(["Seat", "Wins", "Of games with a winner", "Score"], rows))
    if rates := summary.bot_win_rates:
        blocks.append(
            Grid(
                ["Bot", "Wins"],
                [[b, percent(r)] for b, r in zip(summary.bots, rates, strict=True)],
            )
        )
    dots = [
        {
            "label": player(n),
            "group": ", ".join(level.bots),
            **(seat.decided or seat.win_rate).json(),
        }
        for n in range(len(seats))
        for level in summary.skills
        for seat in [level.seats[n]]
    ]
    title, fair = "share of the games that have a winner", list(dict.fromkeys(summary.fair_shares))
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
        rows.append([bots, f"{level.games:,}", result, _length(level.length)])
        dots.append({"label": bots, **figure.json()})
    grid = Grid(["Bots", "Games", title.capitalize(), "Length"], rows)
    chart = charts.intervals(dots, title, guides, format_, width=420)
    return Section("At each skill level", [grid, Charts({title: chart})])


def _skills(summary: PlaytestSummary) -> Section:
    def judged(text: str, answer: str | None) -> Marked:
        answer = answer or ""
        return Marked(text, "bad" if answer.startswith(FAVOURS) else "", in_words(answer))

    rows = []
    for level in summary.skills:
        row: list[str | Marked] = [", ".join(level.bots), f"{level.games:,}"]
        first = level.seats[0]
        row += [judged(percent(first.decided or first.win_rate), level.verdicts.seats)]
        row += [judged(percent(level.draws), level.verdicts.draws), _length(level.length)]
        if summary.lead_changes:
            comebacks = percent(level.comebacks) if level.comebacks else ""
            row.append(judged(comebacks, level.verdicts.comebacks))
        rows.append(row)
    header = ["Bots", "Games", f"{player(0)} wins", "Draws", "Length", "Comebacks"][: len(rows[0])]
    text = (
        "Wins are of the games that have a winner. Seats are even if each one's share is within"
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
        "gain over the bot before it",
        [0],
        "+.0%",
    )
    text = (
        "Each bot thinks twice as long as the one before it. A game is deep while doubling keeps"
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
        [_COUNTS["length"], _length(summary.length)],
        [_SHARES["unfinished"], percent(summary.unfinished)],
    ]
    rows += [
        [label, shown(estimate)]
        for label, shown, estimate in (
            (_COUNTS["branching"], interval, summary.branching),
            (_COUNTS["lead_changes"], interval, summary.lead_changes),
            (_SHARES["comebacks"], percent, summary.comebacks),
        )
        if estimate
    ]
    rows += [[capital(spaced(name)), interval(e)] for name, e in summary.metrics.items()]
    picture = charts.bars(
        bins, "actions in a game (the outer bars include all beyond them)", "games"
    )
    pictures = [Charts({"length": picture})] if summary.length.mean else []
    return Section("How games go", [Grid(["", "Per game"], rows), *pictures])


def _actions(summary: PlaytestSummary) -> list[Section]:
    used, worth = summary.action_use, {p.name: p.worth for p in summary.parts}
    if not used:
        unnamed = "To see this, have the game name its kinds of action in actions and kind_of."
        if not summary.branching:
            unnamed = "To see this, and replays, have the engine offer steps."
        return [Section("What the bots do", [unnamed], folded=True)]
    order = {name: place for place, name in enumerate(worth)}
    used = sorted(used, key=lambda action: order.get(action.name, len(order)))
    columns = {
        "Action": [a.name for a in used],
        "Per game": [interval(a.per_game) for a in used],
        "Taken when it could be": [percent(a.when_open) for a in used],
        _OPINION: [interval(v) if (v := a.recorded_value) else "" for a in used],
        worth_title(summary): [gain(summary, v) if (v := worth.get(a.name)) else "" for a in used],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    blocks: list[str | Grid] = [Grid(list(columns), list(zip(*columns.values(), strict=True)))]
    if _OPINION in columns:
        blocks.append(
            "The bot's own score is what it thought the action gained, each time it took it."
            " That is an opinion; only the wins show what an action is really worth."
        )
    return [Section("What the bots do", blocks)]


def _titles(summary: PlaytestSummary) -> tuple[dict[str, str], dict[str, str]]:
    """For a sweep's figures: those that are shares of games, and the rest."""
    shares, counts = dict(_SHARES), dict(_COUNTS)
    for row in summary.comparison.overall if summary.comparison else ():
        family, _, member = row.figure.partition("/")
        if family == "win_rate":
            shares[row.figure] = f"{player(int(member))}'s wins"
        elif family == "metric":
            counts[row.figure] = f"{capital(spaced(member))} per game"
    return shares, counts


def page(summary: PlaytestSummary) -> Page:
    contested = is_contest(summary)
    top = contest(summary) if contested else verdict(summary)
    if not summary.verdicts.seats:
        sections = [_unopposed(summary)]
    else:
        sections = [_seats(summary)] if contested else [_seats(summary), _skills(summary)]
    prices = price_sections(summary.prices, summary.pricing, summary.noun)
    sections = [*prices, *part_sections(summary), *sections, *_doublings(summary), _course(summary)]
    sections += [*_actions(summary), *ban_sections(summary)]
    shares, counts = _titles(summary)
    return SweepPage(
        top.verdict,
        top.tone,
        top.findings,
        sorted(sections, key=lambda section: section.folded),
        side_by_side=side_by_side(summary),
        covers_sweep=contested and bool(summary.each_setting),
        titles=shares | counts,
        scales=dict.fromkeys(shares, 100),
        units=dict.fromkeys(shares, "%"),
    )
