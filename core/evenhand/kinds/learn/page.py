"""The report of a learn study."""

from evenhand.kinds.learn.summary import LearnSummary, Result
from evenhand.protocol.blocks import Charts, Grid, Page, Section
from evenhand.protocol.game import Game
from evenhand.report import charts
from evenhand.report.sweep import SweepPage
from evenhand.report.words import counted, listed, percent, rates

FINISHED = "the finished bot"


def _headline(summary: LearnSummary) -> SweepPage:
    if summary.status == "failed":
        return SweepPage("Learning failed: the bot is not clearly better than random play.", "bad")
    beaten = [name for name, result in summary.opponents.items() if result.gain.low > 0]
    stronger = [name for name, result in summary.opponents.items() if result.gain.high < 0]
    text = f"The bot {'beats' if summary.has_rivals else 'does better than'} {listed(beaten)}"
    if stronger:
        text += f", but is weaker than {listed(stronger)}"
    if summary.status == "unfinished":
        return SweepPage(f"{text}. It had not finished learning.")
    return SweepPage(f"{text}.", "" if stronger else "good")


def _against(summary: LearnSummary, name: str, result: Result) -> str:
    share, usual = rates(result.share.mean, result.share.mean - result.gain.mean)
    games = counted(result.games, "fresh game")
    if summary.has_rivals:
        return f"Against {name} it takes {share} of the points in {games}; {usual} would be even."
    return f"It takes {share} of the points in {games}, where {name} takes {usual}."


def _what_next(summary: LearnSummary) -> str:
    longer = f"give --training {4 * summary.training:g}"
    if summary.status == "failed":
        return (
            "Either choices hardly matter in this game, or random play never scores, and so there"
            f" was nothing to learn from. Give the game a `reward` for getting part of the way, or"
            f" `features`; or {longer}."
        )
    if summary.status == "unfinished":
        return f"It was still gaining in the last quarter of its training. For more, {longer}."
    return (
        "It gained little in the last quarter of its training. A longer one may still give a"
        " stronger bot, and another seed gives another."
    )


def _curves(summary: LearnSummary) -> Section:
    dots = [
        {"x": milestone.games, "y": 100 * result.share.mean, "group": name}
        for milestone in summary.curve
        for name, result in milestone.against.items()
        if summary.has_rivals or name == Game.default_bot
    ]
    last, title = summary.curve[-1], "its share of the points (%)"
    usual = {k: 100 * (r.share.mean - r.gain.mean) for k, r in last.against.items()}
    if not summary.has_rivals:
        for dot in dots:
            dot["group"] = "the bot"
        ends = (summary.curve[0].games, last.games)
        dots += [{"x": x, "y": y, "group": name} for name, y in usual.items() for x in ends]
        picture = charts.lines(dots, "games of training", title)
        return Section("How it learned", [Charts({"learning curve": picture})])
    even = usual[Game.default_bot]
    for milestone in summary.curve:
        share = 100 * milestone.against_final.share.mean if milestone.against_final else even
        dots.append({"x": milestone.games, "y": share, "group": FINISHED})
    picture = charts.lines(dots, "games of training", title, [even])
    text = "Each line is the bot, as it was then, against one opponent. The dashed line is even."
    return Section("How it learned", [text, Charts({"learning curve": picture})])


def page(summary: LearnSummary) -> Page:
    result = _headline(summary)
    result.findings = [
        *(_against(summary, name, each) for name, each in reversed(summary.opponents.items())),
        f"It played {counted(summary.training_games, 'game')} to learn. {_what_next(summary)}",
        f"It is saved as {summary.bot_file}. Name that file wherever a bot goes.",
    ]
    result.titles = {f"share/{name}": f"Points against {name}" for name in summary.opponents}
    result.scales, result.units = (
        dict.fromkeys(result.titles, 100),
        dict.fromkeys(result.titles, "%"),
    )
    heading = "Points against its best" if summary.has_rivals else "Points"
    skills = [
        [f"{summary.bot_file}:skill={n}", percent(r.share)] for n, r in summary.skills.items()
    ]
    rows = [
        [f"{each.games:,}", *(percent(r.share) for r in each.against.values())]
        for each in summary.curve
    ]
    read = (
        f"It reads {listed(summary.noticed) or 'nothing'}. It leaves out fields that never change,"
        " and those that its seat cannot see."
    )
    result.sections = [
        _curves(summary),
        Section("Gentler opponents", [Grid(["Name it as", heading], skills)]),
        Section("The curve in figures", [Grid(["Games", *summary.opponents], rows)], folded=True),
        Section("What it looks at", [read], folded=True),
    ]
    return result
