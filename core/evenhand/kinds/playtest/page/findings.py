"""A playtest's verdict, in plain words. The intervals are in the tables below it."""

from dataclasses import replace

from evenhand.kinds.playtest.page.worth import FEW_DRAWS, Problem, part_problems, worth_findings
from evenhand.kinds.playtest.summary import PlaytestSummary
from evenhand.kinds.playtest.verdicts import most_favoured
from evenhand.protocol.blocks import Page
from evenhand.protocol.estimates import Estimate
from evenhand.report.words import counted, listed, player, rate, rates, rounded

_MORE_GAMES = "To settle it, raise games in the study, or set precision."


def _unsettled(share: Estimate) -> str:
    low, high = rates(share.low, share.high)
    return f"The true figure could be anywhere from {low} to {high}. {_MORE_GAMES}"


def _unopposed(summary: PlaytestSummary) -> Page:
    """For a lone player, or a team that plays against the game."""
    seat, answer = summary.seats[0], summary.verdicts.difficulty
    who = "The bot" if len(summary.seats) == 1 else "The team"
    if summary.for_score:
        (worst, best), (score,) = summary.for_score, rounded(seat.score.mean)
        return Page(f"{who} scores {score}, on a scale of {worst:g} to {best:g}.")
    if not answer:
        return Page(f"{who} wins {rate(seat.win_rate.mean)} of games.")
    share, wanted = rates(seat.win_rate.mean, summary.fair_shares[0])
    wins = f"{who} wins {share} of games"
    if answer == "on target":
        return Page(f"{wins}, near the {wanted} that the game aims for.", "good")
    if answer == "unclear":
        return Page(f"{wins}; the game aims for {wanted}.", findings=[_unsettled(seat.win_rate)])
    fix = f"A balance study can search for a change that brings it to {wanted}."
    return Page(f"{wins}, not {wanted}: it is {answer} for these bots.", "bad", [fix])


def _side_wins(summary: PlaytestSummary, seat: int) -> str:
    team = next((team for team in summary.teams or () if seat in team), [seat])
    if len(team) == 1:
        return f"{player(seat)} wins"
    return f"Players {listed([str(member + 1) for member in team])} win"


def _seats(summary: PlaytestSummary) -> Page:
    answer, decided = summary.verdicts.seats, [s.decided for s in summary.seats if s.decided]
    if answer is None:
        return _unopposed(summary)
    if not decided:
        return Page("Nobody won any game.", "bad")
    top = most_favoured(decided, summary.fair_shares)
    some_undecided = summary.draws.mean + summary.unfinished.mean >= FEW_DRAWS
    games = "the games that have a winner" if some_undecided else "games"
    wins = f"{_side_wins(summary, top)} {rate(decided[top].mean)} of {games}"
    if answer == "even" and len(set(summary.fair_shares)) > 1:
        return Page(f"Each side wins its fair share: {wins}.", "good")
    if answer == "even":
        return Page(f"The seats are even: {wins}.", "good")
    if answer == "unclear":
        unclear = f"It is not clear whether the seats are even: {wins}."
        return Page(unclear, findings=[_unsettled(decided[top])])
    share, fair = rates(decided[top].mean, summary.fair_shares[top])
    fix = "A balance study can search for a change that evens the seats."
    return Page(f"{_side_wins(summary, top)} {share} of {games}, not a fair {fair}.", "bad", [fix])


def _headline(summary: PlaytestSummary) -> Page:
    """The largest problem leads, if there is one."""
    seats, problems = _seats(summary), part_problems(summary)
    about_seats = Problem(seats.verdict, " ".join(seats.findings), 0)
    if seats.tone == "bad":
        pairs = zip(summary.seats, summary.fair_shares, strict=True)
        size = max(abs((seat.decided or seat.win_rate).mean - fair) for seat, fair in pairs)
        about_seats = replace(about_seats, size=size)
    first, *others = sorted([*problems, about_seats], key=lambda problem: -problem.size)
    if not others:
        return seats
    findings = [first.detail, *(f"{other.verdict} {other.detail}".strip() for other in others)]
    return Page(first.verdict, "bad", list(filter(None, findings)))


def _skill(summary: PlaytestSummary) -> str:
    least, *doublings = summary.ladder
    if paying := [doubling for doubling in doublings if doubling.gain.low > 0]:
        last = paying[-1]
        more, usual = rates(last.share.mean, last.share.mean - last.gain.mean)
        return f"Skill pays: by thinking twice as long, a bot takes {more} of points, not {usual}."
    if least.gain.low > 0:
        return "A little thought beats random play. These games show no clear gain from more."
    return "These games do not show that skill pays: a bot that thinks does not clearly do better."


def _course(summary: PlaytestSummary) -> list[str]:
    if not summary.length.mean:  # an engine need not count actions
        return [f"{rate(summary.draws.mean)} of games are drawn."] if summary.draws.mean else []
    course = f"A game lasts about {rounded(summary.length.mean)[0]} actions"
    if summary.verdicts.draws and summary.draws.mean:
        return [f"{course}, and {rate(summary.draws.mean)} of games are drawn."]
    return [f"{course}."]


def verdict(summary: PlaytestSummary) -> Page:
    page = _headline(summary)
    page.findings += [*worth_findings(summary), *_course(summary)]
    if summary.ladder:
        page.findings.append(_skill(summary))
    if summary.comebacks:
        page.findings.append(
            f"Whoever leads at halfway goes on to lose {rate(summary.comebacks.mean)} of the time."
        )
    bots = list(dict.fromkeys(summary.bots))
    page.findings.append(
        f"This comes from {counted(summary.games, 'game')} played by the"
        f" {'bot' if len(bots) == 1 else 'bots'} {listed([f'“{bot}”' for bot in bots])}."
    )
    return page
