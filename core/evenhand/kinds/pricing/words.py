"""Prices in a designer's words."""

from collections.abc import Sequence

from evenhand.kinds.pricing.summary import WRONG, Price, Prices, Pricing, mispriced
from evenhand.protocol.wording import Noun
from evenhand.report.words import counted, exactly, listed, rate, rounded

MOST_NAMED = 4
RARELY, ALWAYS = 0.02, 0.9


def some(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"]
    return listed(names)


def about(fair: float) -> str:
    if fair < 0.05:
        return "nothing"
    return f"about {fair:.1f}".removesuffix(".0") if fair < 20 else f"about {rounded(fair)[0]}"


def _are(names: Sequence[str], verdict: str) -> str:
    return f"{some(names)} {'is' if len(names) == 1 else 'are'} {verdict}"


def headline(prices: Prices) -> str:
    """Empty if none is mispriced."""
    wrong = mispriced(prices)
    verdicts = dict.fromkeys(price.verdict for price in wrong.values())
    parts = [_are([k for k in wrong if wrong[k].verdict == each], each) for each in verdicts]
    return f"{', and '.join(parts)}." if parts else ""


def fault_of(name: str, price: Price) -> str:
    text = f"{name} costs {exactly(price.price)}, and is worth {about(price.fair.mean)}."
    if not price.taken:
        return text
    if price.verdict == "too cheap" and price.taken.mean > ALWAYS:
        return f"{text} It is nearly always taken."
    if price.verdict == "too dear" and price.taken.mean < RARELY:
        return f"{text} It is hardly ever taken."
    return f"{text} It is taken {rate(price.taken.mean)} of the times that it could be."


def all_in_all(prices: Prices, pricing: Pricing, noun: Noun) -> str:
    """Of those that are not mispriced."""
    if not pricing.rises:
        return (
            f"Dearer {noun.many} are not clearly worth more than cheap ones in these games, so no"
            f" {pricing.column} can be called right or wrong."
        )
    wrong, unclear = mispriced(prices), [k for k, v in prices.items() if v.verdict == "unclear"]
    fair = len(prices) - len(wrong) - len(unclear)
    if not (fair or unclear):
        return ""
    if not unclear:
        return f"{'The other' if wrong else 'All'} {fair} {noun.many} are fairly priced."
    others = (
        "Of the others" if wrong else f"No {noun.one} is clearly mispriced. Of the {len(prices)}"
    )
    return f"{others}, {fair} are fairly priced, and these games cannot tell for {some(unclear)}."


def explanations(prices: Prices, pricing: Pricing, noun: Noun) -> list[str]:
    """Of factions, keywords and pairs, and of what the bots may be missing."""
    found = [
        f"As a group, the {counted(group.cards, noun.one)} with the {group.column}"
        f" “{group.word}” are {group.verdict}, by {about(abs(group.short.mean))} each."
        for group in pricing.groups
        if group.verdict in WRONG
    ]
    found += [
        f"{listed(pair.names)} are worth more together: {100 * pair.extra.mean:.0f} points beyond"
        " what they add apart."
        for pair in pricing.pairs or ()
    ]
    shunned = [
        name
        for name, price in prices.items()
        if price.taken and price.taken.high < RARELY and price.short > 0 and pricing.rises
    ]
    if shunned:
        found.append(
            f"The bots hardly ever take {some(shunned)}, though that would pay. That is a limit of"
            " the bots."
        )
    return found
