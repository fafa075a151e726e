"""Single cards and pairs: those that every deck needs, that none wants, and that combine."""

import numpy as np

from evenhand.kinds.metagame.contest import Contest, Field, variances
from evenhand.kinds.metagame.deck_model import DeckModel, holding
from evenhand.kinds.metagame.simulator import POINTS
from evenhand.kinds.metagame.standings import Standings
from evenhand.kinds.metagame.summary import CardUse, CardVerdict, Pair
from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.pool import Pool, listed_cards
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

EVERYWHERE, NOWHERE = 0.9, 0.05  # shares of the decks in play that hold a card
MOST_DECKS, PAIRS_TRIED, PAIR_DECKS = 4000, 4, 250
BROKEN = 0.05  # what a pair must add, beyond its two cards apart
Trials = dict[int, tuple[Array, Estimate]]
"""By card: a deck that puts it to the test, and what that wins against the field."""


def random_model(contest: Contest, games: int, seed: int) -> DeckModel:
    """From random decks against each other, in which any card may meet any other."""
    space, rng = contest.venue.space, np.random.default_rng(seed)
    count = int(np.clip(games // contest.sides, 8, MOST_DECKS))
    decks, field = space.random(count, rng), Field(space.random(count, rng), np.ones(count))
    deals = max(1, round(games / count / contest.sides))
    sums, others = contest.against(decks, field, deals, seed)
    weights = np.full(count, deals * contest.sides)
    against = field.choices[others[:, 0]] if contest.sides == 2 else None
    return DeckModel(space, decks, sums[:, POINTS] / deals, weights, against)


def _verdict(usage: float, rate: Estimate | None, tolerance: float) -> CardVerdict:
    if rate is None:
        return "played"
    if usage >= EVERYWHERE:
        return "must-have" if rate.high < 0.5 - 2 * tolerance else "played"
    return "dead" if rate.high < 0.5 - tolerance else "unused"


def _probes(contest: Contest, field: Field, model: DeckModel, seed: int) -> dict[int, Array]:
    """A card that is everywhere gets the best deck without it; one that is nowhere, with it."""
    space, rng, found = contest.venue.space, np.random.default_rng(seed), {}
    usage, copies = field.shares @ (field.choices > 0), field.shares @ field.choices
    for card in np.flatnonzero((usage >= EVERYWHERE) | (usage < NOWHERE)).tolist():
        for count in [0] if usage[card] >= EVERYWHERE else range(space.most[card], 0, -1):
            held = np.where(np.arange(space.items) == card, count, -1)
            starts = space.fitted(np.repeat(field.choices, 4, axis=0), rng, copies, held)
            if len(starts := starts[space.legal(starts)]):
                found[card] = model.best(starts, rng, holding(card, count))[0]
                break
    return found


def probed(contest: Contest, field: Field, model: DeckModel, games: int, seed: int) -> Trials:
    if not (probes := _probes(contest, field, model, seed)):
        return {}
    rates = contest.rates(np.array(list(probes.values())), field, games // len(probes), seed)
    return dict(zip(probes, zip(probes.values(), rates, strict=True), strict=True))


def card_uses(pool: Pool, standings: Standings, trials: Trials, tolerance: float) -> list[CardUse]:
    """Each is judged by its own trial, or by a deck of the table that does better."""
    field, found = standings.field, []
    known = list(zip(field.choices, standings.against_field(), strict=True))
    for card, name in enumerate(pool.names):
        usage, tried = float(field.shares @ (field.choices[:, card] > 0)), []
        if not NOWHERE <= usage < EVERYWHERE:
            tried = [each for each in known if bool(each[0][card]) == (usage < NOWHERE)]
        tried += [trials[card]] if card in trials else []
        deck, rate = max(tried, key=lambda each: each[1].mean) if tried else (None, None)
        use = CardUse(
            name=name,
            usage=usage,
            copies=float(field.shares @ field.choices[:, card]),
            verdict=_verdict(usage, rate, tolerance),
            win_rate=rate,
            deck={} if deck is None else listed_cards(pool, deck.tolist()),
        )
        found.append(use)
    return found


def _tried_pair(contest: Contest, pair: Array, games: int, seed: int) -> list[Estimate] | None:
    """What the first card, the second, and both add to random decks; and the pair's own part."""
    space, rng = contest.venue.space, np.random.default_rng(seed)
    bases, versions = space.random(2 * PAIR_DECKS, rng), list[Array]()
    for wanted in ((0, 0), (1, 0), (0, 1), (1, 1)):
        held = np.full(space.items, -1)
        held[pair] = np.minimum(space.most[pair], max(1, space.size // 4)) * wanted
        versions.append(space.fitted(versions[0] if versions else bases, rng, held=held))
    fits = np.flatnonzero(np.all([space.legal(each) for each in versions], axis=0))
    if len(fits) < PAIR_DECKS // 5:
        return None
    own, field = fits[::2], Field(versions[0][fits[1::2]], np.ones(len(fits[1::2])))
    deals = max(1, round(games / 3 / len(own) / contest.sides))
    sums = [contest.against(each[own], field, deals, seed)[0] for each in versions]
    neither, first, second, both = (each[:, POINTS] / deals for each in sums)
    gains = [first - neither, second - neither, both - neither, both - first - second + neither]
    floor = float(variances(np.zeros(3), np.array(len(own) * deals)))
    alphas = [ALPHA] * 3 + [ALPHA / PAIRS_TRIED]
    return [
        Estimate.around(gain.mean(), (gain.var(ddof=1) / len(own) + floor) ** 0.5, len(own), alpha)
        for gain, alpha in zip(gains, alphas, strict=True)
    ]


def broken_pairs(
    contest: Contest, field: Field, model: DeckModel, games: int, seed: int
) -> list[Pair]:
    """The model's likeliest are put to the test on fresh games, those in play before the rest."""
    held = field.choices > 0
    together = field.shares @ (held[:, model.pairs[:, 0]] & held[:, model.pairs[:, 1]])
    order, found = np.argsort(-model.synergies * (1 + together), kind="stable"), []
    for number in order[:PAIRS_TRIED]:
        pair = model.pairs[number]
        gains = _tried_pair(contest, pair, games // PAIRS_TRIED, derive(seed, number))
        if gains and gains[3].low > 0 and min(gains[2].mean, gains[3].mean) >= BROKEN:
            names = [contest.venue.pool.names[card] for card in pair]
            usage = float(together[number])
            found.append(
                Pair(cards=names, apart=gains[:2], together=gains[2], synergy=gains[3], usage=usage)
            )
    return sorted(found, key=lambda pair: -pair.synergy.mean)
