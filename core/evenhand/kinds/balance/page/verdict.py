"""The top of a balance report: the problem, the change, and what it buys."""

from evenhand.kinds.balance.page import challenge
from evenhand.kinds.balance.page.wording import aimed_at, aims, is_better, shown, size
from evenhand.kinds.balance.sentences import as_it_is, clause, joined
from evenhand.kinds.balance.summary import BalanceSummary, ObjectiveFacts
from evenhand.kinds.pricing.words import headline
from evenhand.protocol.blocks import Page
from evenhand.report.words import capital, counted, listed

LARGE_POOL, FEW_EDITS = 100, 3
NOTICEABLE = 0.03  # a smaller share of a figure is not worth a line, if its target holds
_SHARES = {0.25: "a quarter", 0.5: "half"}


def _edits(summary: BalanceSummary) -> int:
    """The values that are typed in; a workbook's formulas may change more."""
    changed = sum(len(row.before) for row in summary.design.rows)
    if summary.freedom.formulas and summary.ladder:
        return min(changed, int(summary.ladder[-1].edits))
    return changed


def _action(summary: BalanceSummary) -> str:
    if summary.from_nothing:
        return "Take this new design"
    rules, edits = summary.rule_changes, _edits(summary)
    if summary.freedom.pool:
        more = f", and change {size(len(rules), edits)}" if rules or edits else ""
        return f"Keep these {len(summary.design.rows)} {summary.noun.many}{more}"
    return rules[0] if len(rules) == 1 and not edits else f"Change {size(len(rules), edits)}"


def _headline(summary: BalanceSummary) -> Page:
    targets = [facts for facts in aims(summary).values() if facts.met is not None]
    missed = sum(facts.missed for facts in targets)
    unsure = sum(not (facts.met or facts.missed) for facts in targets)
    if summary.advice == "met":
        return Page("Change nothing: your design meets every target.", "good")
    if summary.advice == "unclear":
        return Page("Change nothing yet: these games do not show that your design misses a target.")
    if summary.advice == "no gain":
        return Page(
            "Change nothing: the search found no change that clearly helps.", "bad" * bool(missed)
        )
    action = _action(summary)
    if not targets:
        return Page(f"{action}. It is the best that was found; the study sets no targets.")
    if missed:
        share = f"{missed} of {len(targets)} targets" if len(targets) > 1 else "the target"
        return Page(f"{action}. It is the best that was found, but misses {share}.", "bad")
    if unsure:
        return Page(f"{action}. No target is clearly missed, but {unsure} may be.")
    return Page(f"{action}, and every target is met.", "good")


def _problem(summary: BalanceSummary) -> list[str]:
    wanted = [label for label, facts in aims(summary).items() if not facts.met_before]
    words = {label: facts.wording for label, facts in summary.objectives.items()}
    if summary.from_nothing or not wanted:
        return []
    return [as_it_is(words, summary.baseline, wanted, bool(summary.freedom.pool))]


def _what_changes(summary: BalanceSummary) -> list[str]:
    sentences, edits = [f"{words}." for words in summary.rule_changes], _edits(summary)
    if edits and not summary.from_nothing:
        rows = sum(bool(row.before) for row in summary.design.rows)
        where = f"{rows:,} {summary.noun.one if rows == 1 else summary.noun.many}"
        on = f" on {where}" if summary.noun.one in ("card", "monster") else ""
        few = len(summary.design.changes) <= (FEW_EDITS if summary.budget else 1)
        sentences += (
            summary.design.changes
            if few
            else [f"Edit {counted(edits, 'value')}{on}, as listed below."]
        )
    repeats = len(sentences) == 1 and not edits and not summary.freedom.pool
    return [" ".join(sentences)] if sentences and not repeats else []


def _against_target(facts: ObjectiveFacts) -> str:
    if facts.met is not False:
        return ""
    if facts.missed:
        return f" That misses the target of {aimed_at(facts)}."
    return f" These games cannot tell whether that meets the target of {aimed_at(facts)}."


def what_it_buys(summary: BalanceSummary, drawback: str = "The price") -> list[str]:
    gains, costs, same = [], [], []
    for label, facts in aims(summary).items():
        new, old, words = summary.best[label].mean, summary.baseline[label].mean, facts.wording
        clear = facts.change.low > 0 or facts.change.high < 0
        if facts.met and facts.met_before and (not clear or abs(new - old) < NOTICEABLE * abs(old)):
            same.append(clause(words, new))
        elif not clear:
            gains.append(f"No clear change: {clause(words, new)}.{_against_target(facts)}")
        elif is_better(facts, new, old):
            text = (
                f"{words.better}: {clause(words, new, old)}"
                if words.better
                else clause(words, new, old)
            )
            gains.append(f"{capital(text)}.{_against_target(facts)}")
        else:
            within = " That is still within its target." if facts.met else _against_target(facts)
            costs.append(f"{drawback}: {clause(words, new, old)}.{within}")
    return [*gains, *costs, *([f"Much as before, {joined(same)}."] if same else [])]


def as_measured(summary: BalanceSummary) -> list[str]:
    """For a design that stays as it is."""
    return [
        f"{facts.wording.title}: {shown(facts, summary.baseline[label])}; "
        + (f"the target is {aimed_at(facts)}." if facts.met is not None else f"{aimed_at(facts)}.")
        for label, facts in aims(summary).items()
    ]


def limits(summary: BalanceSummary) -> list[str]:
    freedom, sentences = summary.freedom, []
    if freedom.within:
        sentences.append(f"No value moves by more than {freedom.within:.0%} of itself.")
    elif share := freedom.plausible:
        sentences.append(
            f"No value moves by more than {_SHARES.get(share, f'{share:.0%}')} of itself or of its"
            " column's range, though one step is always allowed. To loosen that, give --with"
            f" plausible={2 * share:g}."
        )
    if freedom.left_alone:
        sentences.append(
            f"Left alone, as years, dates or identifiers: {listed(freedom.left_alone)}."
        )
    return [" ".join([*sentences, *freedom.formulas])] if sentences or freedom.formulas else []


def _next_steps(summary: BalanceSummary) -> list[str]:
    freedom, rows = summary.freedom, len(summary.design.rows)
    if summary.advice == "unclear":
        return [f"To settle it, raise {'the budget' if summary.budget else 'final_games'}."]
    if summary.advice == "met" or not any(facts.missed for facts in aims(summary).values()):
        return []
    if freedom.could_choose and not freedom.pool and rows > LARGE_POOL:
        return [f"A few edits do little among {rows:,}. To keep the best 30, give --choose 30."]
    if summary.budget:
        return ["To get nearer, allow more edits or larger ones, or raise the budget."]
    if summary.ladder:
        return [
            "To get nearer, allow more edits with --max-edits, lock less, or search for longer."
        ]
    return ["To get nearer, allow the search more evaluations, or more freedom."]


def _spending(summary: BalanceSummary) -> list[str]:
    if not summary.budget:
        return []
    runs = max(row.run for row in summary.front)
    return [
        f"The study played {summary.games_played:,} games of its budget of"
        f" {summary.budget * runs:,}. None that the search saw counts in these figures."
    ]


def verdict(summary: BalanceSummary) -> Page:
    page = _headline(summary)
    if summary.advice == "change":
        page.findings = [*_problem(summary), *_what_changes(summary), *what_it_buys(summary)]
        page.findings += challenge.findings(summary)
        if challenge.fails_for_some(summary):
            page.verdict += " It does not hold for every kind of player."
            page.tone = "" if page.tone == "good" else page.tone
    else:
        page.findings = as_measured(summary)
    if summary.advice == "no gain" and summary.evolved:
        page.findings.append(
            "Each leading design was played by bots that had been trained for it, and with those"
            " none was clearly better than yours. There may be no fix within these limits."
        )
    if summary.prices and (found := headline(summary.prices)):
        page.findings.append(f"{found} To mend prices instead, give --price and their column.")
    page.findings += _next_steps(summary)
    page.findings += limits(summary) if summary.advice != "met" else []
    page.findings += _spending(summary)
    return page
