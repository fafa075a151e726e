"""A balance study's figures in a designer's words, for its first findings and its report."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import given
from evenhand.protocol.wording import Wording, wording_of
from evenhand.report.words import number

MOST_PLACES = 4


def _bot_of(objective: Objective) -> str:
    return next((f"“{v.name}”" for v in given(objective).values() if isinstance(v, Bot)), "")


def wordings(objectives: Mapping[str, Objective], game: Game) -> dict[str, Wording]:
    """Two uses of one objective are told apart by their bots, or else by their labels."""
    found = {label: wording_of(objective, label, game) for label, objective in objectives.items()}
    uses = Counter(wording.title for wording in found.values())
    bots = {label: _bot_of(objective) for label, objective in objectives.items()}
    alike = Counter((wording.title, bots[label]) for label, wording in found.items())
    for label, wording in found.items():
        if uses[wording.title] > 1:
            by_bot = bots[label] and alike[wording.title, bots[label]] == 1
            name = f"with {bots[label]}" if by_bot else label.replace("_", " ")
            clause = f"{wording.clause} ({name})"
            found[label] = replace(wording, title=f"{wording.title} ({name})", clause=clause)
    return found


def with_any_bot(wording: Wording) -> Wording:
    """Without the bot that told it from another use, for a figure that others have played."""
    title, clause = (re.sub(r" \(with “.*”\)$", "", t) for t in (wording.title, wording.clause))
    return replace(wording, title=title, clause=clause)


def figures(wording: Wording, *values: float) -> list[str]:
    """With two or three digits, or as many more as it takes to tell the values apart."""
    scaled = [value * wording.scale for value in values]
    least = 9.5 if wording.unit == "%" or max(map(abs, scaled)) < 10 else 99.5
    for places in range(MOST_PLACES + 1):
        shown = [round(value, places) for value in scaled]
        coarse = max(map(abs, scaled)) * 10**places < least and shown != scaled
        if not coarse and len(set(shown)) == len(set(scaled)):
            break
    return [f"{value:z,.{places if value else 0}f}{wording.unit}" for value in scaled]


def clause(wording: Wording, value: float, before: float | None = None) -> str:
    """As in "the winner leads by 14 cards, not 19"."""
    now, *was = figures(wording, value, *([] if before is None else [before]))
    return wording.clause.replace("{}", now) + "".join(f", not {each}" for each in was)


def joined(clauses: Sequence[str]) -> str:
    return (
        f"{'; '.join(clauses[:-1])}; and {clauses[-1]}" if clauses[2:] else ", and ".join(clauses)
    )


def as_it_is(
    words: Mapping[str, Wording], own: Estimates, wanted: Sequence[str], of_pool: bool
) -> str:
    if not wanted:
        return "As it is, the design meets every target."
    start = "In a choice made at random" if of_pool else "As it is"
    return f"{start}, {joined([clause(words[label], own[label].mean) for label in wanted])}."


def target(wording: Wording, at_least: float | None, at_most: float | None) -> str:
    """As in "at most 15.3". Empty if there is none."""
    low, high = (
        "" if end is None else f"{number(float(f'{end * wording.scale:.3g}'))}{wording.unit}"
        for end in (at_least, at_most)
    )
    if low and high:
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else ""
