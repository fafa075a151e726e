"""The top of a report whose advice is new prices."""

from evenhand.kinds.balance.page import challenge
from evenhand.kinds.balance.page.verdict import as_measured, what_it_buys
from evenhand.kinds.balance.page.wording import aims
from evenhand.kinds.balance.summary import BalanceSummary, Repriced
from evenhand.kinds.pricing import words
from evenhand.kinds.pricing.page import fair_price, marked
from evenhand.kinds.pricing.summary import Prices, Pricing, mispriced
from evenhand.protocol.blocks import Grid, Leading, Marked, Page, Section
from evenhand.report.words import capital, counted, exactly, listed

NO_EDITS = "The fix has used all its edits; allow more with --max-edits."
DISAGREE = "That showed only with the new prices. Balance the fixed copy to take it further."


def _moved(before: Prices, after: Prices) -> list[str]:
    return [name for name in before if before[name].price != after[name].price]


def _still_wrong(summary: BalanceSummary, repriced: Repriced) -> list[str]:
    found, wrong = [], mispriced(repriced.prices)
    for name in (name for name in wrong if name in repriced.at_limit):
        price, way = wrong[name], "weaker" if wrong[name].short > 0 else "stronger"
        found.append(
            f"{name} is {price.verdict} even at {exactly(price.price)}, and its price may go no"
            f" further. Make the {summary.noun.one} {way}."
        )
    if rest := {name: price for name, price in wrong.items() if name not in repriced.at_limit}:
        found.append(f"{words.headline(rest)} {DISAGREE if repriced.edits_left else NO_EDITS}")
    return found


def _changes(summary: BalanceSummary, before: Prices, repriced: Repriced) -> list[str]:
    after, moved = repriced.prices, _moved(before, repriced.prices)
    found = [
        f"{words.fault_of(name, before[name])} Make it {exactly(after[name].price)}."
        for name in moved[: words.MOST_NAMED]
    ]
    if more := len(moved[words.MOST_NAMED :]):
        found.append(f"And {counted(more, 'more price')}, as listed below.")
    if moved:
        who = " with players who had adapted" if repriced.adapted else ""
        left = len(mispriced(after))
        still = f"{left} still {'is' if left == 1 else 'are'}" if left else "none is"
        found.append(f"Measured again{who}, {still} clearly mispriced.")
    return found


def _headline(summary: BalanceSummary, moved: list[str], repriced: Repriced) -> Page:
    missed = any(facts.missed for facts in aims(summary).values())
    tone = "good" if summary.targets_met else "bad" if missed or mispriced(repriced.prices) else ""
    if summary.advice == "change":
        actions = [f"reprice {words.some(moved)}"] if moved else []
        actions += ["change one rule"] if summary.rule_changes else []
        return Page(f"{capital(', and '.join(actions) or 'keep to the bounds')}.", tone)
    if not (summary.pricing and summary.pricing.rises):
        return Page("Change nothing yet: these games cannot judge the prices.")
    if tone == "bad":
        return Page("Change nothing: no price or rule that may change clearly helps.", tone)
    return Page(f"Change nothing: no {summary.noun.one} is clearly mispriced.", tone)


def verdict(summary: BalanceSummary, prices: Prices, pricing: Pricing, repriced: Repriced) -> Page:
    page = _headline(summary, _moved(prices, repriced.prices), repriced)
    page.findings = [*_changes(summary, prices, repriced), *_still_wrong(summary, repriced)]
    if not _moved(prices, repriced.prices):
        page.findings += filter(None, [words.all_in_all(prices, pricing, summary.noun)])
    page.findings += [f"{change}." for change in summary.rule_changes]
    if summary.advice == "change":
        page.findings += what_it_buys(summary, "The drawback")
    else:
        page.findings += as_measured(summary)
    if any(facts.missed for facts in aims(summary).values()):
        short = "The change of rule helps, but no" if summary.rule_changes else "No"
        page.findings.append(
            f"{short} rules option mends that. Give the game one that might, such as a smaller"
            " first hand, and it will be tried."
        )
    page.findings += words.explanations(prices, pricing, summary.noun)
    played = f"It was played by the bot {listed([f'“{bot}”' for bot in pricing.bots])}."
    page.findings += challenge.findings(summary) or [played]
    if challenge.fails_for_some(summary):
        page.verdict += " It does not hold for every kind of player."
        page.tone = "" if page.tone == "good" else page.tone
    return page


def sections(summary: BalanceSummary, before: Prices, repriced: Repriced) -> list[Section]:
    after = repriced.prices
    names = dict.fromkeys([*_moved(before, after), *mispriced(after)])
    rows: list[list[str | Marked]] = [
        [
            name,
            f"{exactly(before[name].price)} → {exactly(after[name].price)}",
            fair_price(before[name]),
            fair_price(after[name]),
            marked(after[name].verdict),
        ]
        for name in names
    ]
    header = [capital(summary.noun.one), "Price", "A fair one, as it is", "After the fix", "Now"]
    text = (
        f"A {summary.noun.one}'s worth moves with the others' prices, so all were measured again."
    )
    return [Leading("The prices, measured again", [Grid(header, rows), text])] if rows else []


def steering() -> Section:
    rows = [
        ["Keep a price as it is", "--lock NAME", "locked"],
        ["Change fewer prices, or more", "--max-edits N", "objectives.edits.at_most"],
        ["Move no price by over half", "--within 0.5", "bounds"],
        ["Change no rule", "--with rule_changes=0", "rule_changes"],
        ["Take another column as the price", "--price COLUMN", "price"],
        ["Search all values for even seats instead", "--with price=false", "price"],
    ]
    grid = Grid(["To", "Give evenhand balance", "Or set in a study"], rows, 3)
    return Section("If this does not suit your game", [grid], folded=True)
