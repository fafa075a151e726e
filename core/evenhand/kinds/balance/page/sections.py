"""A balance report: the advice first, and how it was found for the asking."""

from evenhand.kinds.balance.page import challenge, changes, evolved, fixes, methods, repricing
from evenhand.kinds.balance.page.verdict import verdict
from evenhand.kinds.balance.summary import BalanceSummary, Repriced
from evenhand.kinds.pricing.page import sections as price_sections
from evenhand.kinds.pricing.summary import Prices, Pricing
from evenhand.protocol.blocks import Page
from evenhand.report.sweep import SweepPage


def _of_repricing(summary: BalanceSummary, prices: Prices, found: Pricing, again: Repriced) -> Page:
    result = repricing.verdict(summary, prices, found, again)
    result.sections = [
        *changes.what_to_change(summary),
        *repricing.sections(summary, prices, again),
        fixes.side_by_side(summary),
        *price_sections(prices, found, summary.noun),
        *challenge.sections(summary),
        repricing.steering(),
        *methods.under_each_bot(summary),
        *changes.every_value(summary),
    ]
    return result


def _of_a_search(summary: BalanceSummary) -> Page:
    result = verdict(summary)
    if not (summary.ladder or summary.budget) and summary.advice == "change":
        result.findings += methods.luck(summary)
    result.sections = [
        *changes.what_to_change(summary),
        fixes.side_by_side(summary),
        *price_sections(summary.prices, summary.pricing, summary.noun),
        *challenge.sections(summary),
        *fixes.other_fixes(summary),
        *evolved.sections(summary),
        *fixes.steering(summary),
        *methods.under_each_bot(summary),
        *changes.every_value(summary),
        *methods.of_the_search(summary),
    ]
    return result


def page(summary: BalanceSummary) -> Page:
    if summary.prices and summary.pricing and summary.repriced:
        result = _of_repricing(summary, summary.prices, summary.pricing, summary.repriced)
    else:
        result = _of_a_search(summary)
    words = {label: facts.wording for label, facts in summary.objectives.items()}
    return SweepPage(
        **vars(result),
        unit="designs on the fronts",
        titles={label: wording.title for label, wording in words.items()},
        scales={label: wording.scale for label, wording in words.items()},
        units={label: wording.unit for label, wording in words.items()},
    )
