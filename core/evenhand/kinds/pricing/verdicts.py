"""From worths and their curve to each card's fair price, and whether it is far enough off."""

import math
from statistics import NormalDist

import numpy as np

from evenhand.kinds.pricing.price_list import PriceList
from evenhand.kinds.pricing.summary import WRONG, Price, Prices, Verdict
from evenhand.kinds.pricing.worth import Worths
from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.records import Array
from evenhand.stats.cost_curve import CostCurve

CLEAR = 3.0  # standard errors by which worth must rise with price
FAIR = 1.6  # times what matters: a card is called fair once it is surely nearer than this


def verdict_on(short: Estimate, matters: float, sure: bool) -> Verdict:
    if sure and abs(short.mean) >= matters:
        return "too cheap" if short.mean > 0 else "too dear"
    near = abs(short.mean) < matters and short.within(-FAIR * matters, FAIR * matters)
    return "fair" if near else "unclear"


def _judged(
    listed: PriceList, prices: Array, worths: Worths, curve: CostCurve, games: int
) -> dict[int, tuple[Estimate, Verdict]]:
    own, fair = prices[worths.cards], curve.fair_prices()
    above = curve.worths - curve.worth_at(own)
    # The test is made on worths, whose errors are even; a fair price's are not.
    bar = NormalDist().inv_cdf(1 - ALPHA / 2 / len(own))
    sure = np.abs(above[0]) > bar * above[1:].std(axis=0)
    lows, highs = np.quantile(fair[1:], [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    found, matters = {}, listed.matters(own)
    for n, card in enumerate(worths.cards.tolist()):
        ends = np.array([fair[0, n], min(lows[n], fair[0, n]), max(highs[n], fair[0, n])])
        verdict = verdict_on(Estimate(*(ends - own[n])), matters[n], sure[n])
        found[card] = Estimate(float(ends[0]), float(ends[1]), float(ends[2]), games), verdict
    return found


def prices_from(
    listed: PriceList, prices: Array, worths: Worths, curve: CostCurve | None, games: int
) -> Prices:
    rises = curve and curve.clarity >= CLEAR
    judged = _judged(listed, prices, worths, curve, games) if curve and rises else {}
    errors = np.sqrt(np.diag(worths.covariance))
    measured = zip(worths.cards.tolist(), worths.means, errors, strict=True)
    worth = {card: Estimate.around(mean, error, games) for card, mean, error in measured}
    found = {}
    for card, (name, price) in enumerate(zip(listed.names, prices.tolist(), strict=True)):
        fair, verdict = judged.get(card, (Estimate(price, -math.inf, math.inf), "unclear"))
        found[name] = Price(price=price, fair=fair, verdict=verdict, worth=worth.get(card))
    order = sorted(found, key=lambda k: (found[k].verdict not in WRONG, -abs(found[k].short)))
    return {name: found[name] for name in order}
