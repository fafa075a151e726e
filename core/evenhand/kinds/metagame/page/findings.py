"""A metagame in a designer's words."""

from collections.abc import Iterator, Sequence

from evenhand.kinds.metagame.objectives import contenders
from evenhand.kinds.metagame.summary import Building, Cards, Choice, Metagame, Opinion, Pair
from evenhand.protocol.estimates import Estimate
from evenhand.report.words import capital, listed

MOST_NAMED, PLAYED = 6, 0.1
MANY_DRAWS, ROUGH = 0.3, 0.3
CROWDING, OVERPOWERING = 0.55, 0.4  # win rates against a rival, and without a card


def whole(share: float) -> str:
    return f"{share:.0%}"


def interval(share: Estimate) -> str:
    """A choice that is nearly all of a field wins so nearly half that `percent` would run on."""
    ends = [
        f"{100 * end:.{int(share.high - share.low < 0.04)}f}"
        for end in (share.mean, share.low, share.high)
    ]
    return f"{share.mean:.0%}" if share.high - share.low < 0.002 else "{}% ({} to {})".format(*ends)


def some(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return listed([*names[:MOST_NAMED], f"{more} more"] if more > 1 else names)


def list_of(cards: Cards) -> str:
    return ", ".join(
        f"{count} {name}" for name, count in sorted(cards.items(), key=lambda c: -c[1])
    )


def bot_name(spec: str) -> str:
    return "the learned bot" if spec.partition(":")[0] == "learned" else f"“{spec}”"


def kinds(found: Metagame) -> tuple[str, str]:
    if found.building:
        return "archetype", "archetypes"
    return ("deck", "decks") if found.has_lists else ("choice", "choices")


def played(found: Metagame) -> list[Choice]:
    return [choice for choice in found.choices if found.equilibrium[choice.name].mean >= PLAYED]


def _ring(found: Metagame, ring: Sequence[str]) -> str:
    steps = zip(ring, [*ring[1:], ring[0]], strict=True)
    return listed([f"{a} beats {b} ({whole(found.matchups.between(a, b).mean)})" for a, b in steps])


def _tyrant(found: Metagame) -> list[Choice]:
    """The choice that crowds out the rest, and its best rival; or nothing."""
    first, *rest = found.choices
    rivals = sorted(rest, key=lambda choice: found.matchups.between(first.name, choice.name).mean)
    return [first, rivals[0]] if first.verdict == "dominant" else []


def _overpowering(found: Metagame) -> str:
    """Cards that nobody can do without are worse news than how the archetypes divide."""
    cards = found.building.cards if found.building else []
    needed = {c.name: c.win_rate.mean for c in cards if c.win_rate and c.verdict == "must-have"}
    if not needed or (rate := min(needed.values())) > OVERPOWERING:
        return ""
    card = min(needed, key=needed.__getitem__)
    without = f"the best deck without {card} wins {whole(rate)}"
    for pair in found.building.pairs if found.building else ():
        if card in pair.cards and pair.usage > 0.5:
            both = f"{whole(pair.usage)} of decks play both"
            return f"{listed(pair.cards)} are broken together: {both}, and {without}."
    return f"Every deck needs {card}: {without}."


def verdict(found: Metagame) -> tuple[str, str]:
    """The sentence, and its tone."""
    (one, many), choices = kinds(found), contenders(found)
    dead, unclear = ([c.name for c in choices if c.verdict == v] for v in ("dead", "unclear"))
    if cards := _overpowering(found):
        return cards, "bad"
    if pair := _tyrant(found):
        first, rival = (choice.name for choice in pair)
        rate = found.matchups.between(first, rival).mean
        against = f"it wins {whole(rate)} even against its best rival, {rival}"
        how = "crowds out" if rate > CROWDING else "is ahead of"
        return f"{first} {how} every other {one}: {against}.", "bad"
    if found.building:
        names = [choice.name for choice in played(found)]
        if len(viable := [c.name for c in choices if c.verdict == "viable"]) > max(2, len(names)):
            return f"{len(viable)} archetypes are worth playing: {some(viable)}.", "good"
        if not names:
            return "The play is spread over many archetypes: none has a tenth.", "good"
        if len(names) == 1:
            return f"{names[0]} takes most of the play, though other archetypes come close.", ""
        tone = "good" if len(names) > 2 else ""
        return f"{len(names)} archetypes share the play: {some(names)}.", tone
    if dead:
        are = "is" if len(dead) == 1 else "are"
        return f"{some(dead)} {are} not worth playing: {len(dead)} of {len(choices)} {many}.", "bad"
    if unclear:
        return f"No {one} surely dominates, but {some(unclear)} may be falling behind.", ""
    if found.cycles:
        return f"No {one} dominates: {_ring(found, found.cycles[0])}.", "good"
    gap = f"{100 * found.tolerance:g} points"
    return f"Every {one} is worth playing: none is over {gap} behind.", "good"


def _pair(pair: Pair) -> str:
    first, second = (f"{100 * gain.mean:+z.0f}" for gain in pair.apart)
    return (
        f"Together, {listed(pair.cards)} add {100 * pair.together.mean:.0f} points to a random"
        f" deck's win rate; alone, {first} and {second}."
    )


def pairs(found: Metagame) -> list[str]:
    return [_pair(pair) for pair in found.building.pairs[:2]] if found.building else []


def _cards(found: Metagame, building: Building) -> Iterator[str]:
    needed = [
        (c.win_rate.mean, c.name) for c in building.cards if c.win_rate and c.verdict == "must-have"
    ]
    if needed:
        rates = some([f"{name} ({whole(rate)})" for rate, name in sorted(needed)])
        yield f"Must-have {found.nouns}, and what the best deck without each wins: {rates}."
    if dead := [card.name for card in building.cards if card.verdict == "dead"]:
        yield f"Dead {found.nouns}, which no deck plays and which harm one that does: {some(dead)}."


def fresh_search(found: Metagame) -> Iterator[str]:
    if fresh := found.building and found.building.fresh:
        rate = fresh.win_rate
        start = f"The best deck of a fresh search wins {interval(rate)} against this field"
        if rate.low > 0.5 + found.tolerance:
            yield f"{start}, so the metagame has not settled. Raise `rounds` or `search_games`."
        elif rate.high > 0.5 + 2 * found.tolerance:
            yield f"{start}."
        else:
            yield f"{start}, so little is left to exploit."


def _opinions(found: Metagame) -> Iterator[str]:
    best = found.choices[0].name
    rates = [(o.bot, o.best_against_stock) for o in found.opinions if o.best_against_stock]
    if rates and found.choices[0].built:
        by_bot = listed([f"{whole(rate.mean)} with {bot_name(bot)}" for bot, rate in rates])
        yield f"Against the stock deck, {best} wins {by_bot}."
    for opinion in (each for each in found.opinions if each.bot != found.bot):
        if opinion.pilots_gain and opinion.pilots_gain.high < 0:
            weaker = f"{capital(bot_name(found.bot))} plays worse than {bot_name(opinion.bot)}"
            yield f"{weaker}. For a better pilot, give `bot: {opinion.bot}`."
        strongest = max(found.choices, key=lambda choice: choice.against_others.mean)
        if other := _preferred(opinion, strongest.name):
            yield f"The pilot matters: with {bot_name(opinion.bot)}, the strongest is {other}."


def _preferred(opinion: Opinion, best: str) -> str:
    rates = opinion.against_others
    top = max(rates, key=lambda name: rates[name].mean)
    return top if rates[top].low > rates[best].high else ""


def _shares(found: Metagame) -> Iterator[str]:
    if len(leading := [(c.name, found.equilibrium[c.name]) for c in played(found)]) > 1:
        shares = some([f"{name} {whole(share.mean)}" for name, share in leading])
        rough = max(share.high - share.low for _, share in leading) > ROUGH
        caution = " They are so close that these shares are rough." if rough else ""
        yield f"Players who want to win would choose: {shares}.{caution}"


def findings(found: Metagame) -> list[str]:
    lines, said = pairs(found), verdict(found)[0]
    if found.building:
        lines += _cards(found, found.building)
    elif dead := [c for c in found.choices[::-1] if c.verdict == "dead"]:
        rates = some([f"{choice.name} wins {whole(choice.against_field.mean)}" for choice in dead])
        lines.append(f"Against what players would bring, {rates}.")
    lines += _shares(found)
    lines += [
        f"A cycle: {text}." for ring in found.cycles[:1] if (text := _ring(found, ring)) not in said
    ]
    lines += [*_opinions(found), *fresh_search(found)]
    if found.draws > MANY_DRAWS:
        lines.append(f"{whole(found.draws)} of the games are drawn, which evens all match-ups.")
    return lines
