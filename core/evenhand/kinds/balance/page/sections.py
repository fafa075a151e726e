"""A balance report: the advice first, and how it was found for the asking."""

from evenhand.kinds.balance.page import changes, evolved, fixes, methods
from evenhand.kinds.balance.page.verdict import verdict
from evenhand.kinds.balance.summary import BalanceSummary
from evenhand.protocol.blocks import Page
from evenhand.report.sweep import SweepPage


def page(summary: BalanceSummary) -> Page:
    result = verdict(summary)
    if not summary.ladder and summary.advice == "change":
        result.findings += methods.luck(summary)
    result.sections = [
        *changes.what_to_change(summary),
        fixes.side_by_side(summary),
        *fixes.other_fixes(summary),
        *evolved.sections(summary),
        *fixes.steering(summary),
        *methods.under_each_bot(summary),
        *changes.every_value(summary),
        *methods.of_the_search(summary),
    ]
    return SweepPage(**vars(result), unit="designs on the fronts")
