"""What the prices say of factions, keywords and stats."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.kinds.pricing.price_list import PriceList
from evenhand.kinds.pricing.summary import Group, Prices, Stat
from evenhand.kinds.pricing.verdicts import verdict_on
from evenhand.protocol.design import Design
from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.records import Array
from evenhand.sheets.traits import Traits, traits_in

FEWEST = 3  # cards with a word or a stat, and as many without
SPARE = 5  # cards beyond one for each stat, to show how well the stats explain worth
OUTLYING = 2.0  # times what matters: a card further off than this counts in its group as no more


def traits_of(design: Design, names: Sequence[str], price: str) -> Traits:
    """From its sheet, or else from the values that it lets a study change."""
    found = traits_in(design._table, names, [price]) if design._table else Traits()
    if found.stats or found.tags:
        return found
    columns: dict[str, dict[str, float]] = defaultdict(dict)
    for cell, value in zip(design.cells(), design.values(), strict=True):
        if cell.column != price and not (cell.labels or cell.categorical):
            columns[cell.column][cell.row] = float(value)
    return Traits({k: [column.get(name, 0) for name in names] for k, column in columns.items()})


def _slopes(terms: Array, figures: Array, alpha: float) -> list[Estimate]:
    """By least squares. How far the cards scatter about the fit gives the intervals."""
    terms = np.column_stack([terms, np.ones(len(terms))])
    inverse, spare = np.linalg.inv(terms.T @ terms), len(terms) - terms.shape[1]
    slopes = inverse @ terms.T @ figures
    errors = np.sqrt(np.diag(inverse) * np.sum((figures - terms @ slopes) ** 2) / spare)
    return [Estimate.around(*each, spare + 1, alpha) for each in zip(slopes, errors, strict=True)]


def groups_in(traits: Traits, prices: Prices, listed: PriceList) -> list[Group]:
    """`traits` are of these cards, in their order."""
    matters = float(np.median(listed.matters(listed.prices)))
    short = np.clip(
        [each.short for each in prices.values()], *(OUTLYING * matters * np.array([-1, 1]))
    )
    tags = {k: has for k, has in traits.tags.items() if FEWEST <= sum(has) <= len(has) - FEWEST}
    found = []
    for (column, word), has in tags.items():
        gap, strict = (_slopes(np.array(has), short, a)[0] for a in (ALPHA, ALPHA / len(tags)))
        verdict = verdict_on(gap, matters / 2, not strict.low <= 0 <= strict.high)
        found.append(Group(column=column, word=word, cards=sum(has), short=gap, verdict=verdict))
    return sorted(found, key=lambda group: -abs(group.short.mean))


def _independent(stats: Mapping[str, list[float]], cards: int) -> dict[str, list[float]]:
    """The commonest first, for as long as the cards can tell them apart."""
    kept: dict[str, list[float]] = {}
    for name in sorted(stats, key=lambda name: -np.count_nonzero(stats[name])):
        terms = np.array([np.ones(cards), *kept.values(), stats[name]])
        is_new = np.linalg.matrix_rank(terms) == len(terms)
        if is_new and len(terms) + SPARE <= cards and np.count_nonzero(stats[name]) >= FEWEST:
            kept[name] = stats[name]
    return {name: kept[name] for name in stats if name in kept}


def stats_in(traits: Traits, prices: Prices) -> list[Stat]:
    if not (stats := _independent(traits.stats, len(prices))):
        return []
    terms = np.array(list(stats.values())).T
    worths = np.array([each.worth.mean for each in prices.values() if each.worth])
    fair = np.array([each.fair.mean for each in prices.values()])
    slopes = zip(stats, _slopes(terms, worths, ALPHA), _slopes(terms, fair, ALPHA), strict=False)
    return [Stat(name=name, worth=worth, price=price) for name, worth, price in slopes]
