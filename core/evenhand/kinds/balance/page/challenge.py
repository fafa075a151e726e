"""What a balance report says of the players that its fix was put to."""

from evenhand.kinds.balance.challenge import LEARNER, LEARNERS
from evenhand.kinds.balance.page.wording import shown
from evenhand.kinds.balance.sentences import clause, joined, with_any_bot
from evenhand.kinds.balance.summary import BalanceSummary, Challenge, Challenger
from evenhand.protocol.blocks import Grid, Marked, Section
from evenhand.report.words import capital, counted, listed, percent, points, rates
from evenhand.stats.pairing import difference

EXPLOITED = 0.05  # a sure rise past this in the learner's edge is worth a line
_ANSWERS = {
    "holds": Marked("holds", "good"),
    "fails": Marked("does not hold", "bad"),
    "unclear": Marked("no clear gain"),
}


def _named(challenger: Challenger) -> str:
    return challenger.name if challenger.name == LEARNER else f"the bot “{challenger.name}”"


def fails_for_some(summary: BalanceSummary) -> bool:
    challengers = summary.challenge.challengers if summary.challenge else []
    return any(each.verdict == "fails" or each.more_draws for each in challengers)


def _objection(summary: BalanceSummary, each: Challenger) -> list[str]:
    facts = [
        clause(
            with_any_bot(summary.objectives[k].wording), each.best[k].mean, each.baseline[k].mean
        )
        for k in each.worse
    ]
    if each.old_prices:
        facts.append(f"{listed(each.old_prices)} had a fairer price before")
    if each.more_draws:
        before, after = rates(*(draws.mean for draws in each.draws))
        facts.append(f"{after} of games are drawn, not {before}")
    return [f"It does not hold for {_named(each)}: {joined(facts)}."] if facts else []


def _of_the_learner(challenge: Challenge) -> list[str]:
    if not challenge.learner_training:
        return ["To have learners trained against it too, give --with challenge=true."]
    if not challenge.learner_edges:
        return []
    before, after = challenge.learner_edges
    if after.high < 0:
        return [f"The learners are weaker than “{challenge.bot}”, so they say little of experts."]
    if after.low > 0 and difference(after, before).low > EXPLOITED:
        return [
            f"The fix gives the learners something to exploit: they lead “{challenge.bot}” by"
            f" {100 * after.mean:.0f} points, not {100 * before.mean:.0f}."
        ]
    return []


def findings(summary: BalanceSummary) -> list[str]:
    """For whom the fix holds."""
    if not (challenge := summary.challenge):
        return []
    sound = [each for each in challenge.challengers if not each.more_draws]
    holds = [_named(each) for each in sound if each.verdict == "holds"]
    unclear = [_named(each) for each in sound if each.verdict == "unclear"]
    sentences = [f"The fix was found with the bot “{challenge.bot}”."]
    if holds:
        sentences.append(f"It also helps with {listed(holds)}.")
    for each in challenge.challengers:
        sentences += _objection(summary, each)
    if unclear:
        sentences.append(
            f"In a shorter test it shows no clear gain with {' or with '.join(unclear)}."
        )
    return [" ".join([*sentences, *_of_the_learner(challenge)])]


def sections(summary: BalanceSummary) -> list[Section]:
    if not (challenge := summary.challenge):
        return []
    facts = {label: summary.objectives[label] for label in challenge.challengers[0].best}
    rows: list[list[str | Marked]] = []
    for each in challenge.challengers:
        who = Marked(capital(_named(each)), note=counted(each.games, "game"))
        before, after = ([shown(facts[k], f[k]) for k in facts] for f in (each.baseline, each.best))
        rows.append([who, "Your design", *before, percent(each.draws[0]), ""])
        answer = _ANSWERS["fails" if each.more_draws else each.verdict]
        rows.append(["", "Recommended", *after, percent(each.draws[1]), answer])
    titles = [with_any_bot(each.wording).title for each in facts.values()]
    header = ["Played by", "", *titles, "Draws", "The fix"]
    blocks: list[str | Grid] = [Grid(header, rows, 2)]
    if edges := challenge.learner_edges:
        blocks.append(
            f"Each design had {LEARNERS} learners trained on it from nothing, each for"
            f" {challenge.learner_training:.0%} of the usual training. Their edge over"
            f" “{challenge.bot}” is {points(edges[0])} on your design, and {points(edges[1])} on"
            " the fix. The intervals include the luck of their training."
        )
    return [Section("For whom the fix holds", blocks)]
