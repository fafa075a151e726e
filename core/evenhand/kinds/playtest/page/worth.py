"""What a playtest says of cards and actions: what each is worth, and what play is without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from evenhand.kinds.playtest.summary import Ban, PartWorth, PlaytestSummary
from evenhand.kinds.pricing import words
from evenhand.kinds.pricing.summary import Prices, mispriced
from evenhand.protocol.blocks import Charts, Grid, Marked, Section
from evenhand.protocol.estimates import Estimate
from evenhand.report import charts
from evenhand.report.words import capital, counted, interval, points, rates, rounded

MAX_DOTS = 40
FEW_DRAWS = 0.005  # fewer would not show in a rounded figure
TOO_STRONG, TOO_WEAK, USUAL, UNPLAYED = "too strong", "too weak", "near the average", "never played"
MISPLAYED = "played badly"
_COLOURS = {
    TOO_STRONG: charts.DARK_RED,
    TOO_WEAK: charts.ORANGE,
    USUAL: charts.GREY,
    UNPLAYED: charts.LIGHT_GREY,
    MISPLAYED: charts.LIGHT_GREY,
}
T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    verdict: str
    detail: str
    size: float
    """How far it moves a player's chance of winning."""


def gain(summary: PlaytestSummary, difference: Estimate) -> str:
    """A difference in points: of win rate, or in score where the game is played for that."""
    if not summary.for_score:
        return points(difference)
    worst, best = summary.for_score
    return f"{interval(difference, abs(best - worst), sign='+')} in score"


def worth_title(summary: PlaytestSummary) -> str:
    return "Each copy adds" if summary.per_copy else "Having it adds"


def _never_played(summary: PlaytestSummary) -> list[str]:
    return [action.name for action in summary.action_use if not action.per_game.mean]


def _better_without(summary: PlaytestSummary) -> list[str]:
    """A sound player loses nothing by having a choice, so these show only what the bot lacks."""
    return list(dict.fromkeys(ban.name for ban in summary.bans if ban.flag == "harmful"))


def _judged(summary: PlaytestSummary) -> dict[str, str]:
    """By name. With enough games all differ from the average, so it takes more than that."""
    unplayed, found = set(_never_played(summary)), {}
    for part in summary.parts:
        if part.name in unplayed:
            found[part.name] = UNPLAYED
        elif part.name in _better_without(summary) and part.flag != "strong":
            found[part.name] = MISPLAYED
        elif part.flag and abs(part.edge.mean) > summary.tolerance:
            found[part.name] = TOO_STRONG if part.flag == "strong" else TOO_WEAK
        else:
            found[part.name] = USUAL
    return found


def _scale(summary: PlaytestSummary) -> float:
    return abs(summary.for_score[1] - summary.for_score[0]) if summary.for_score else 100


def _what_is_at_stake(summary: PlaytestSummary) -> str:
    return "score" if summary.for_score else "chance of winning"


def _problem(summary: PlaytestSummary, answer: str, parts: Sequence[PartWorth]) -> Problem:
    """`parts` has the furthest out first."""
    worst, *others = parts
    size = abs(worst.edge.mean)
    detail = (
        f"{'Each copy' if summary.per_copy else 'It'} adds {rounded(size * _scale(summary))[0]}"
        f" points {'more' if answer == TOO_STRONG else 'less'} to a player's"
        f" {_what_is_at_stake(summary)} than the average {summary.noun.one} does."
    )
    if others:
        names = words.some([part.name for part in others])
        detail += f" {names} {'is' if len(others) == 1 else 'are'} also {answer}."
    return Problem(f"{worst.name} is {answer}.", detail, size)


def is_priced(summary: PlaytestSummary) -> bool:
    """A dear card is then meant to be strong, and only its price can be wrong."""
    return bool(summary.pricing and summary.pricing.rises)


def _price_problems(prices: Prices) -> list[Problem]:
    wrong = list(mispriced(prices).items())[: words.MOST_NAMED]
    detail = " ".join(words.fault_of(name, price) for name, price in wrong)
    return [Problem(words.headline(prices), detail, 1)] if wrong else []


def part_problems(summary: PlaytestSummary) -> list[Problem]:
    if summary.prices and is_priced(summary):
        return _price_problems(summary.prices)
    judged, found = _judged(summary), []
    for answer, in_order in ((TOO_STRONG, summary.parts), (TOO_WEAK, summary.parts[::-1])):
        if parts := [part for part in in_order if judged[part.name] == answer]:
            found.append(_problem(summary, answer, parts))
    return found


def _usual_share(summary: PlaytestSummary) -> float | None:
    """The first bot's points with nothing banned, where the main games give them."""
    if summary.for_score or (summary.fixed_seats and len(summary.seats) > 1):
        return None
    wins = summary.bot_win_rates[:1] or [seat.win_rate for seat in summary.seats]
    undecided = summary.draws.mean + summary.unfinished.mean if summary.verdicts.seats else 0
    return fmean(rate.mean for rate in wins) + undecided * fmean(summary.fair_shares)


def _ban(summary: PlaytestSummary, ban: Ban) -> str:
    is_part = ban.kind == "part" or any(part.name == ban.name for part in summary.parts)
    name = ban.name if is_part else f"“{ban.name}”"
    who, usual = f"A player who may not use {name}", _usual_share(summary)
    if usual is None:
        (loss,) = rounded(ban.loss.mean * _scale(summary))
        return f"{who} loses {loss} points of their {_what_is_at_stake(summary)}."
    banned, free = rates(max(usual - ban.loss.mean, 0), usual)
    draws = ", counting a draw as a shared win" if summary.draws.mean >= FEW_DRAWS else ""
    return f"{who} wins {banned} of games, not {free}{draws}."


def worth_findings(summary: PlaytestSummary) -> list[str]:
    """All but the `part_problems`."""
    found, prices, pricing = list[str](), summary.prices, summary.pricing
    if prices and pricing:
        found += filter(None, [words.all_in_all(prices, pricing, summary.noun)])
        found += words.explanations(prices, pricing, summary.noun)
    if is_priced(summary):
        return found
    if summary.parts and not part_problems(summary):
        reach = max(max(-part.edge.low, part.edge.high) for part in summary.parts)
        sentence = f"No {summary.noun.one} is clearly too strong or too weak"
        if summary.tolerance < reach <= 1:
            sentence += f", though one could be {rounded(reach * _scale(summary))[0]} points out"
        elif reach > 1:
            sentence += ", but the games are too few to tell"
        found.append(f"{sentence}.")
    if needed := [ban for ban in summary.bans if ban.flag == "needed"]:
        found.append(_ban(summary, needed[0]))
    if unused := _never_played(summary):
        bots = "bots" if len(set(summary.bots)) > 1 else "bot"
        them = "it" if len(unused) == 1 else "them"
        found.append(
            f"The {bots} never played {words.some(unused)}, so this says little about {them}."
        )
    if misplayed := _better_without(summary):
        found.append(
            f"The bot does better when it may not use {words.some(misplayed)}. That is a limit"
            " of the bot, and need not be a fault in the design."
        )
    return found


def _ends(items: list[T]) -> list[T]:
    return items if len(items) <= MAX_DOTS else items[: MAX_DOTS // 2] + items[-MAX_DOTS // 2 :]


def _what_is_gained(summary: PlaytestSummary) -> str:
    return "share of the range of scores" if summary.for_score else "chance of winning"


def part_sections(summary: PlaytestSummary) -> list[Section]:
    if is_priced(summary) or not (parts := summary.parts):
        return []
    judged, noun = _judged(summary), summary.noun
    dots = [{"label": p.name, "group": judged[p.name], **p.worth.json()} for p in _ends(parts)]
    title = f"what {'a copy' if summary.per_copy else 'it'} adds to the {_what_is_gained(summary)}"
    average = parts[0].worth.mean - parts[0].edge.mean
    picture = charts.intervals(dots, title, [average], "+.0%", _COLOURS, width=420)
    method = (
        f"The same {counted(parts[0].deals, 'deal')} were played with and without each {noun.one},"
        f" counting a draw as a shared win. Intervals are widened so that all {len(parts)} hold at"
        f" once. One is too strong or too weak if it clearly differs from the average, and by over"
        f" {summary.tolerance * 100:g} in 100."
    )
    rows: list[list[str | Marked]] = []
    for part in parts:
        answer = Marked(judged[part.name], "bad" if judged[part.name].startswith("too") else "")
        rows.append([part.name, answer, gain(summary, part.worth), gain(summary, part.edge)])
    grid = Grid([capital(noun.one), "", worth_title(summary), "Against the average"], rows, 2)
    return [
        Section(
            f"What each {noun.one} is worth",
            [f"The dashed line is the average {noun.one}.", Charts({noun.many: picture})],
        ),
        Section(f"Every {noun.one}'s figures", [method, grid], folded=True),
    ]


def ban_sections(summary: PlaytestSummary) -> list[Section]:
    if not (bans := summary.bans):
        return []
    nouns = {"action": "action", "part": summary.noun.one}
    pictures = {
        f"without each {noun}": charts.intervals(
            [{"label": ban.name, **ban.loss.json()} for ban in _ends(some)],
            f"{_what_is_gained(summary)} lost without the {noun}",
            [0],
            "+.0%",
        )
        for kind, noun in nouns.items()
        if (some := [ban for ban in bans if ban.kind == kind])
    }
    text = "A large loss marks what play depends on. No loss marks what this bot could do without."
    method = (
        f"On the same {counted(bans[0].deals, 'deal')}, one bot could use it only when it had"
        " nothing else. Intervals are widened so that all hold at once."
    )
    answers = {"needed": "worse off without it", "harmful": "better off without it", "": ""}
    rows = [[b.name, nouns[b.kind], answers[b.flag], gain(summary, b.loss)] for b in bans]
    grid = Grid(["Not to be used", "Kind", "The bot is", "Loss"], rows, 3)
    return [
        Section("What a player cannot do without", [text, Charts(pictures)]),
        Section("Every loss in figures", [method, grid], folded=True),
    ]
