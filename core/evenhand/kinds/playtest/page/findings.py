"""A playtest's verdict, in plain words."""

from evenhand.kinds.playtest.summary import (
    PlaytestSummary,
)
from evenhand.kinds.playtest.verdicts import most_favoured
from evenhand.protocol.blocks import Page
from evenhand.protocol.estimates import Estimate
from evenhand.report.words import counted, interval, listed, percent, points

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_MORE_GAMES = "To settle it, raise games in the study, or set precision."


def seat_name(seat: int, seats: int) -> str:
    return f"{_ORDINALS[seat]} player (seat {seat})" if seats > 1 else "player"


def gain(summary: PlaytestSummary, difference: Estimate) -> str:
    """A difference in points: of win rate, or in score where the game is played for that."""
    if not summary.for_score:
        return points(difference)
    worst, best = summary.for_score
    return f"{interval(difference, abs(best - worst), sign='+')} in score"


def _unopposed(summary: PlaytestSummary) -> Page:
    """For a lone player, or a team that plays against the game."""
    seat, answer = summary.seats[0], summary.verdicts.difficulty
    who = "The bot" if len(summary.seats) == 1 else "The team"
    if summary.for_score:
        worst, best = summary.for_score
        return Page(f"{who} scores {interval(seat.score)}, on a scale of {worst:g} to {best:g}.")
    wins = f"{who} wins {percent(seat.win_rate)} of games"
    if not answer:
        return Page(f"{wins}.")
    wanted = f"{summary.fair_shares[0]:.0%}"
    if answer == "on target":
        return Page(f"{wins}, near the {wanted} that the game aims for.", "good")
    if answer == "unclear":
        return Page(f"{wins}; the game aims for {wanted}.", findings=[_MORE_GAMES])
    fix = "A balance study with the objective target_win_rate searches for a fix."
    return Page(f"{wins}, not {wanted}: it is {answer} for these bots.", "bad", [fix])


def _side(summary: PlaytestSummary, seat: int) -> str:
    team = next((team for team in summary.teams or () if seat in team), [seat])
    players = listed([_ORDINALS[member] for member in team])
    return f"{players} player" if len(team) == 1 else f"team of the {players} players"


def _headline(summary: PlaytestSummary) -> Page:
    answer, decided = summary.verdicts.seats, [s.decided for s in summary.seats if s.decided]
    if answer is None:
        return _unopposed(summary)
    if not decided:
        return Page("Nobody won any game.", "bad")
    top = most_favoured(decided, summary.fair_shares)
    wins = f"{_side(summary, top)} wins {percent(decided[top])} of decided games"
    if answer == "even" and len(set(summary.fair_shares)) > 1:
        return Page(f"Each side wins its fair share: the {wins}.", "good")
    if answer == "even":
        return Page(f"The seats are even: the {wins}.", "good")
    if answer == "unclear":
        page = Page(f"It is not clear whether the seats are even: the {wins}.")
        page.findings.append(_MORE_GAMES)
        return page
    page = Page(f"The {wins}.", "bad")
    page.findings.append(
        f"A fair share is {summary.fair_shares[top]:.0%}. A balance study with the objective"
        " seat_balance searches for a fix."
    )
    return page


def _skill(summary: PlaytestSummary) -> str:
    least, *doublings = summary.ladder
    first = f"{least.bot} gains {gain(summary, least.gain)} against {least.against}"
    if paying := [doubling for doubling in doublings if doubling.gain.low > 0]:
        still = f"{gain(summary, paying[-1].gain)} at {paying[-1].bot}"
        return f"Skill pays: {first}, and doubling the search still gains {still}."
    if least.gain.low > 0:
        return f"A little skill pays: {first}. No further doubling shows a clear gain."
    return f"Skill is not shown to pay: {first}, and no doubling shows a clear gain."


def _parts(summary: PlaytestSummary) -> str:
    parts = summary.parts
    strong, weak = ([p for p in parts if p.flag == flag] for flag in ("strong", "weak"))
    if not (strong or weak):
        return f"None of the {len(parts)} parts is clearly stronger or weaker than the average."
    ends = [
        f"{word} is {p.name}, worth {gain(summary, p.worth)}"
        for word, p in (("the strongest", parts[0]), ("the weakest", parts[-1]))
    ]
    above = f"{len(strong)} {'is' if len(strong) == 1 else 'are'} above the average"
    return f"Of {len(parts)} parts, {above} and {len(weak)} below: {'; '.join(ends)}."


def verdict(summary: PlaytestSummary) -> Page:
    page = _headline(summary)
    course = f"A game lasts {interval(summary.length)} actions"
    page.findings.append(
        course + (f", and {percent(summary.draws)} are drawn." if summary.verdicts.draws else ".")
    )
    if summary.ladder:
        page.findings.append(_skill(summary))
    if summary.comebacks:
        page.findings.append(
            f"Whoever leads at halfway goes on to lose {percent(summary.comebacks)} of decided"
            " games."
        )
    if summary.parts:
        page.findings.append(_parts(summary))
    if needed := [ban for ban in summary.bans if ban.flag == "needed"]:
        page.findings.append(
            f"The ban that hurts most is on {needed[0].name}, with a loss of"
            f" {gain(summary, needed[0].loss)}."
        )
    if unused := [action.name for action in summary.action_use if not action.per_game.mean]:
        page.findings.append(f"Never taken, though open: {listed(unused)}.")
    page.findings.append(
        f"The main figures come from {counted(summary.games, 'game')} played by"
        f" {listed(summary.bots)}."
    )
    return page
