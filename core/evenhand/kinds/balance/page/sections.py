"""A balance report: the advice first, and how it was found for the asking."""

from evenhand.kinds.balance.page import challenge, changes, evolved, fixes, methods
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
        *challenge.sections(summary),
        *fixes.other_fixes(summary),
        *evolved.sections(summary),
        *fixes.steering(summary),
        *methods.under_each_bot(summary),
        *changes.every_value(summary),
        *methods.of_the_search(summary),
    ]
    words = {label: facts.wording for label, facts in summary.objectives.items()}
    return SweepPage(
        **vars(result),
        unit="designs on the fronts",
        titles={label: wording.title for label, wording in words.items()},
        scales={label: wording.scale for label, wording in words.items()},
        units={label: wording.unit for label, wording in words.items()},
    )
