"""A playtest's verdict, in plain words."""

from evenhand.protocol.blocks import Page
from evenhand.report.words import Json, counted, interval, listed, percent, points

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def seat_name(seat: int, seats: int) -> str:
    return f"{_ORDINALS[seat]} player (seat {seat})" if seats > 1 else "player"


def _headline(summary: Json) -> Page:
    seats, answer = summary["seats"], summary["verdicts"].get("seats")
    if answer is None:
        return Page(f"The bot wins {percent(seats[0]['win_rate'])} of games.")
    if "decided" not in seats[0]:
        return Page("Nobody won any game.", "bad")
    top = max(range(len(seats)), key=lambda seat: seats[seat]["decided"]["mean"])
    wins = f"{_ORDINALS[top]} player wins {percent(seats[top]['decided'])} of decided games"
    if answer == "even":
        return Page(f"The seats are even: the {wins}.", "good")
    if answer == "unclear":
        page = Page(f"It is not clear whether the seats are even: the {wins}.")
        page.findings.append("To settle it, raise games in the study, or set precision.")
        return page
    page = Page(f"The {wins}.", "bad")
    page.findings.append(
        f"A fair share is {1 / len(seats):.0%}. A balance study with the objective seat_balance"
        " searches for a fix."
    )
    return page


def _skill(rungs: list[Json]) -> str:
    paying = [rung for rung in rungs[1:] if rung["gain"]["low"] > 0]
    first = f"{rungs[0]['bot']} gains {points(rungs[0]['gain'])} against {rungs[0]['against']}"
    if paying:
        last = paying[-1]
        return (
            f"Skill pays: {first}, and doubling the search still gains {points(last['gain'])} at"
            f" {last['bot']}."
        )
    if rungs[0]["gain"]["low"] > 0:
        return f"A little skill pays: {first}. No further doubling shows a clear gain."
    return f"Skill is not shown to pay: {first}, and no doubling shows a clear gain."


def _parts(parts: list[Json]) -> str:
    strong, weak = ([p for p in parts if p["flag"] == flag] for flag in ("strong", "weak"))
    if not (strong or weak):
        return f"None of the {len(parts)} parts is clearly stronger or weaker than the average."
    ends = [
        f"{word} is {p['name']}, worth {points(p['worth'])}"
        for word, p in (("the strongest", parts[0]), ("the weakest", parts[-1]))
    ]
    above = f"{len(strong)} {'is' if len(strong) == 1 else 'are'} above the average"
    return f"Of {len(parts)} parts, {above} and {len(weak)} below: {'; '.join(ends)}."


def verdict(summary: Json) -> Page:
    page = _headline(summary)
    course = f"A game lasts {interval(summary['length'])} actions"
    page.findings.append(
        course + (f", and {percent(summary['draws'])} are drawn." if summary["verdicts"] else ".")
    )
    if summary["ladder"]:
        page.findings.append(_skill(summary["ladder"]))
    if "comebacks" in summary:
        page.findings.append(
            f"Whoever leads at halfway goes on to lose {percent(summary['comebacks'])} of decided"
            " games."
        )
    if summary["parts"]:
        page.findings.append(_parts(summary["parts"]))
    if needed := [ban for ban in summary["bans"] if ban["flag"] == "needed"]:
        page.findings.append(
            f"The ban that hurts most is on {needed[0]['name']}, with a loss of"
            f" {points(needed[0]['loss'])}."
        )
    if unused := [
        action["name"] for action in summary["action_use"] if not action["per_game"]["mean"]
    ]:
        page.findings.append(f"Never taken, though open: {listed(unused)}.")
    page.findings.append(
        f"The main figures come from {counted(summary['games'], 'game')} played by"
        f" {listed(summary['bots'])}."
    )
    return page
