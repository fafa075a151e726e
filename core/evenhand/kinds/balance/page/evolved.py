"""What a balance report adds when the study trained its bots again in cycles."""

from evenhand.kinds.balance.page.wording import shown
from evenhand.kinds.balance.summary import BalanceSummary, Evolved
from evenhand.kinds.common.tuning import SettingValue
from evenhand.protocol.blocks import Charts, Grid, Section
from evenhand.report import charts
from evenhand.report.words import counted, number, percent

_NAMES = {"best": "Recommended", "baseline": "Your design"}


def _method(evolved: Evolved) -> str:
    cycles, bots = counted(evolved.cycles, "cycle"), counted(len(evolved.designs[0].bots), "bot")
    if evolved.adapted:
        return (
            f"In each of the search's {cycles}, {evolved.bot} adapted to the leading design. Each"
            f" design here then got {bots} that had adapted to it, and took turns to play it."
            " Intervals cover the luck of the games and that of adapting."
        )
    return (
        f"The search evolved {evolved.bot} again in each of {cycles}. Each design here then got"
        f" {bots} of its own, evolved from nothing, which took turns to play it. Intervals cover"
        " the luck of the games and that of the evolution."
    )


def sections(summary: BalanceSummary) -> list[Section]:
    if not (evolved := summary.evolved):
        return []
    designs = sorted(evolved.designs, key=lambda design: design.name == "best")
    names = [_NAMES.get(design.name, design.name) for design in designs]
    labels = [label for label in summary.objectives if summary.objectives[label].games]
    rows = [
        [
            name,
            *(shown(summary.objectives[k], design.objectives[k]) for k in labels),
            percent(design.draws),
        ]
        for name, design in zip(names, designs, strict=True)
    ]
    titles = [summary.objectives[label].wording.title for label in labels]
    blocks: list[str | Grid | Charts] = [_method(evolved), Grid(["Design", *titles, "Draws"], rows)]
    parts = sorted(designs[0].worth, key=lambda part: -designs[0].worth[part].mean)
    dots = [
        {"label": part, "group": name, **design.worth[part].json()}
        for part in parts
        for name, design in zip(names, designs, strict=True)
        if design.worth
    ]
    if dots:
        title, colours = "win rate lost without it, per copy", [charts.GREY, charts.BLUE]
        if len(designs) > 2:  # the rivals, which stand between the two
            colours[1:1] = ["#7570b3", "#a6761d", "#e7298a"][: len(designs) - 2]
        blocks.append(Charts({"worth": charts.intervals(dots, title, [0], "+.0%", colours, 520)}))
    if evolved.adapted:
        return [Section("With bots that have adapted", blocks)]
    bots = [
        [name, *map(_parameter, bot.values())]
        for name, design in zip(names, designs, strict=True)
        for bot in design.bots
    ]
    return [
        Section("With freshly evolved bots", blocks),
        Section("The evolved bots", [Grid(["Design", *designs[0].bots[0]], bots)], folded=True),
    ]


def _parameter(value: SettingValue) -> str:
    return str(value) if isinstance(value, str | bool) else number(value)
