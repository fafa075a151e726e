"""What a change to the game does to its metagame."""

from collections.abc import Iterator

import numpy as np

from evenhand.kinds.metagame.archetypes import likeness
from evenhand.kinds.metagame.objectives import TopWinRate, ViableChoices, contenders
from evenhand.kinds.metagame.page.findings import interval, kinds, some, whole
from evenhand.kinds.metagame.summary import Cards, Metagame
from evenhand.protocol.blocks import Charts, Grid, Section
from evenhand.protocol.estimates import Estimate
from evenhand.report import charts
from evenhand.report.words import capital, listed
from evenhand.stats.pairing import difference

MOVED = 0.4  # a change in the share of decks that hold a card
MORE_DRAWS = 0.05
_NOT_PLAYED = Estimate.exact(0)


def _holds_core(cards: Cards, core: Cards) -> bool:
    held = [cards.get(name, 0) for name in core]
    return bool(likeness(np.array(held), np.array(list(core.values()))))


def shares(before: Metagame, after: Metagame) -> dict[str, tuple[Estimate, Estimate]]:
    """Before and after. An archetype goes on under its new name, if a new one has its core."""
    old, found = contenders(before), {}
    for choice in contenders(after):
        same = (
            c
            for c in old
            if (_holds_core(choice.cards, c.core) if c.built else c.name == choice.name)
        )
        was = next(same, None)
        old = [each for each in old if each is not was]
        found[choice.name] = (
            before.equilibrium[was.name] if was else _NOT_PLAYED,
            after.equilibrium[choice.name],
        )
    for choice in old:
        found[choice.name + " (old)" * (choice.name in found)] = (
            before.equilibrium[choice.name],
            _NOT_PLAYED,
        )
    return found


def verdict(before: Metagame, after: Metagame) -> tuple[str, str]:
    old, new = (TopWinRate().of_field(each) for each in (before, after))
    gap, one = difference(new, old), kinds(after)[0]
    rates = f"the best {one} wins {whole(new.mean)} against its rivals, not {whole(old.mean)}"
    if gap.high < 0 and gap.mean < -after.tolerance:
        return f"The patch evens the metagame: {rates}.", "good"
    if gap.low > 0 and gap.mean > after.tolerance:
        return f"The patch narrows the metagame: {rates}.", "bad"
    rate = f"it wins {whole(new.mean)} against its rivals"
    return f"The patch leaves the best {one} about as strong: {rate}.", ""


def side_effects(before: Metagame, after: Metagame) -> Iterator[str]:
    old, new = (
        {c.name: c.usage for c in m.building.cards} if m.building else {} for m in (before, after)
    )
    for sign, words in ((1, "Players take up"), (-1, "Players drop")):
        if names := [name for name in new if sign * (new[name] - old.get(name, 0)) > MOVED]:
            yield f"{words} {some(names)}."
    if after.draws > before.draws + MORE_DRAWS:
        yield f"More games are drawn: {whole(after.draws)}, not {whole(before.draws)}."


def findings(before: Metagame, after: Metagame) -> list[str]:
    many, lines = capital(kinds(after)[1]), []
    was, now = (ViableChoices().of_field(each).mean for each in (before, after))
    lines.append(
        f"{many} worth playing: {now:g}" + (f", not {was:g}." if was != now else ", as before.")
    )
    moves = [
        f"{name} from {whole(old.mean)} to {whole(new.mean)}"
        for name, (old, new) in shares(before, after).items()
        if (new.low > old.high or new.high < old.low) and abs(new.mean - old.mean) >= 0.05
    ]
    if moves:
        lines.append(f"Shares of the play move: {listed(moves)}.")
    return [*lines, *side_effects(before, after)]


def section(before: Metagame, after: Metagame) -> Section:
    both = shares(before, after)
    if after.building:  # one that nobody plays in either version is no news
        both = {name: pair for name, pair in both.items() if pair[0].high or pair[1].high}
    rows = [
        {"label": name, "group": group, **share.json()}
        for name, pair in both.items()
        for group, share in zip(("Before", "After"), pair, strict=True)
    ]
    chart = charts.intervals(
        rows, "Share of the play", format_=".0%", colours=[charts.GREY, charts.BLUE]
    )
    grid = Grid(
        [capital(kinds(after)[0]), "Before", "After"],
        [[name, *map(interval, pair)] for name, pair in both.items()],
    )
    note = "Players built their decks afresh for each version." * bool(after.building)
    return Section(
        "Shares of the play, before and after",
        [*filter(None, [note]), Charts({"shares before and after": chart}), grid],
    )
