"""What the parts of a balance report say alike."""

from evenhand.kinds.balance.sentences import target
from evenhand.kinds.balance.summary import BalanceSummary, ObjectiveFacts
from evenhand.protocol.estimates import Estimate
from evenhand.report.words import counted, interval


def aims(summary: BalanceSummary) -> dict[str, ObjectiveFacts]:
    """All objectives but the counts of edits."""
    return {k: facts for k, facts in summary.objectives.items() if not facts.counts_edits}


def shown(facts: ObjectiveFacts, estimate: Estimate) -> str:
    return interval(estimate, facts.wording.scale, facts.wording.unit)


def guides(facts: ObjectiveFacts) -> list[float | None]:
    return [end and end * facts.wording.scale for end in (facts.at_least, facts.at_most)]


def axis(facts: ObjectiveFacts) -> str:
    return facts.wording.title + (f" ({facts.wording.unit.strip()})" if facts.wording.unit else "")


def aimed_at(facts: ObjectiveFacts) -> str:
    return target(facts.wording, facts.at_least, facts.at_most) or f"{facts.better} is better"


def is_better(facts: ObjectiveFacts, new: float, old: float) -> bool:
    if facts.at_least is not None and facts.at_most is not None:
        middle = (facts.at_least + facts.at_most) / 2
        return abs(new - middle) < abs(old - middle)
    return new < old if facts.better == "lower" else new > old


def baseline_name(summary: BalanceSummary) -> str:
    if summary.freedom.pool:
        return "A random choice"
    return "Random designs" if summary.from_nothing else "Your design"


def size(rules: int, edits: float) -> str:
    """As in "2 rules and 6 values". Empty for neither."""
    values = counted(int(edits), "value") if edits % 1 == 0 else f"values by {edits:.3g} in all"
    parts = [counted(rules, "rule")] if rules else []
    return " and ".join([*parts, values] if edits else parts)
