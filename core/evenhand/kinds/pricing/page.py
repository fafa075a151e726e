"""The sections of a report that show worth against price."""

import math

import altair as alt

from evenhand.kinds.pricing.summary import WRONG, Price, Prices, Pricing, Verdict, mispriced
from evenhand.protocol.blocks import Charts, Grid, Leading, Marked, Section
from evenhand.protocol.wording import Noun
from evenhand.report import charts
from evenhand.report.words import capital, counted, exactly, interval, listed, points, rate

MOST_LABELS = 10
_COLOURS = {
    "too cheap": charts.DARK_RED,
    "too dear": charts.ORANGE,
    "fair": charts.BLUE,
    "unclear": charts.GREY,
}
_WAYS = {
    "given": "each side began with one {} more, drawn at random",
    "bought": "each side took one {} at random from those on offer, as soon as it could and at the"
    " lowest price",
    "withheld": "each side had to do without one {}, drawn at random",
}


def _chart(prices: Prices, pricing: Pricing) -> object:
    named = list(mispriced(prices))[:MOST_LABELS]
    rows = [
        {
            "price": p.price,
            "group": p.verdict,
            "name": name if name in named else "",
            **p.worth.json(),
        }
        for name, p in prices.items()
        if p.worth
    ]
    shown = [verdict for verdict in _COLOURS if any(row["group"] == verdict for row in rows)]
    scale = {"domain": shown, "range": [_COLOURS[verdict] for verdict in shown]}
    whole = {"tickMinStep": 1} if all(p.price % 1 == 0 for p in prices.values()) else {}
    x = alt.X(
        "price:Q",
        title=pricing.column,
        scale={"zero": False, "padding": 30, "nice": False},
        axis=whole,
    )
    y = alt.Y("mean:Q", title="what it adds to a player's points", axis={"format": "+.0%"})
    colour = alt.Color("group:N", scale=scale, legend={"orient": "bottom", "title": None})
    base = alt.Chart({"values": rows}).encode(x=x, color=colour)
    curve = [{"price": price, "mean": worth} for price, worth in pricing.curve]
    line = alt.Chart({"values": curve}).mark_line(
        color=charts.INK, strokeDash=[4, 3], strokeWidth=1
    )
    return alt.layer(
        line.encode(x=x, y=y),
        base.mark_circle(size=70, opacity=0.9).encode(y=y),
        base.mark_text(align="left", dx=8, fontSize=12).encode(y=y, text="name:N"),
        width=520,
        height=300,
    )


def marked(verdict: Verdict) -> Marked:
    return Marked(verdict, "bad" if verdict in WRONG else "")


def fair_price(price: Price) -> str:
    return interval(price.fair) if math.isfinite(price.fair.high) else ""


def _every_price(prices: Prices, pricing: Pricing, noun: Noun) -> Section:
    columns: dict[str, list[str | Marked]] = {
        capital(noun.one): list(prices),
        "": [marked(price.verdict) for price in prices.values()],
        pricing.column: [exactly(price.price) for price in prices.values()],
        "A fair one": [fair_price(price) for price in prices.values()],
        "It adds": [points(p.worth) if p.worth else "" for p in prices.values()],
        "Taken when it could be": [rate(p.taken.mean) if p.taken else "" for p in prices.values()],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    method = (
        f"In {counted(pricing.games, 'game')} played by {listed(pricing.bots)},"
        f" {_WAYS[pricing.way].format(noun.one)}. What a {noun.one} adds is counted from having"
        " none, against rivals who have one. Its fair price is where the curve reaches that worth."
        f" It is too cheap or too dear if it is off by at least {pricing.matters:.3g} and by an"
        f" eighth, and by more than luck would give any one of {len(prices)}."
    )
    grid = Grid(list(columns), list(zip(*columns.values(), strict=True)), 2)
    return Section(f"Every {noun.one}'s price", [method, grid], folded=True)


def _pairs(pricing: Pricing, cards: int) -> list[str | Grid]:
    if pricing.pairs is None:
        return []
    every = cards * (cards - 1) // 2
    tried = (
        f"all {every:,}"
        if pricing.pairs_tried >= every
        else f"{pricing.pairs_tried:,} of {every:,}"
    )
    if not pricing.pairs:
        return [f"Of the pairs, {tried} were tried, and none is clearly worth more together."]
    rows = [[listed(pair.names), points(pair.extra)] for pair in pricing.pairs]
    text = f"Of the pairs, {tried} were tried, and the best were tested again on fresh games."
    return [text, Grid(["Pair", "Worth more together by"], rows)]


def _what_explains(prices: Prices, pricing: Pricing, noun: Noun) -> list[Section]:
    blocks: list[str | Grid] = []
    if pricing.stats:
        rows = [[each.name, interval(each.price), points(each.worth)] for each in pricing.stats]
        blocks.append(Grid(["One point of", f"Is worth in {pricing.column}", "And adds"], rows))
    if pricing.groups:
        groups: list[list[str | Marked]] = [
            [f"{g.column}: {g.word}", marked(g.verdict), str(g.cards), interval(g.short, sign="+")]
            for g in pricing.groups
        ]
        header = ["Group", "", capital(noun.many), f"Its {pricing.column} should change by"]
        blocks.append(Grid(header, groups, 2))
    blocks += _pairs(pricing, len(prices))
    return [Section("Stats, groups and pairs", blocks)] if blocks else []


def sections(prices: Prices | None, pricing: Pricing | None, noun: Noun) -> list[Section]:
    if not (prices and pricing):
        return []
    text = (
        f"The dashed line is what a {noun.one} of each {pricing.column} is usually worth. Those far"
        " above it are too cheap, and those far below it too dear."
    )
    picture = Leading("Worth against price", [text, Charts({"prices": _chart(prices, pricing)})])
    return [
        *([picture] if pricing.curve else []),
        *_what_explains(prices, pricing, noun),
        _every_price(prices, pricing, noun),
    ]
