"""The folded part of a balance report: how the design was found, and how well it holds."""

from itertools import combinations

from evenhand.kinds.balance.page.wording import aims, axis, baseline_name, guides, shown
from evenhand.kinds.balance.sentences import figures
from evenhand.kinds.balance.summary import BalanceSummary, ObjectiveFacts, search_column
from evenhand.protocol.blocks import Charts, Grid, Marked, Section
from evenhand.report import charts
from evenhand.report.words import counted

MAX_PAIRS = 6
FLATTERY = 0.1


def _worked_on(summary: BalanceSummary) -> dict[str, ObjectiveFacts]:
    """Only these get charts, each of which adds to the wait."""
    return {k: facts for k, facts in aims(summary).items() if not facts.met_before} or aims(summary)


def luck(summary: BalanceSummary) -> list[str]:
    """Point out search scores that flatter the front by a tenth or more."""
    findings = []
    for label, facts in aims(summary).items():
        fresh, search = (summary.front_means[key] for key in (label, search_column(label)))
        flattery = {"lower": fresh - search, "higher": search - fresh}.get(facts.better, 0)
        if flattery > FLATTERY * abs(fresh):
            during, after = figures(facts.wording, search, fresh)
            findings.append(
                f'"{facts.wording.title}" averaged {during} in the search but {after} on fresh'
                f" games. The search kept the designs that were lucky in their"
                f" {facts.search_games:,} games."
            )
    return findings


def _dots(summary: BalanceSummary, x: str, y: str, x_in_search: bool = False) -> charts.Rows:
    across, up = (summary.objectives[label].wording.scale for label in (x, y))
    return [
        {
            "x": row.score(x, x_in_search) * across,
            "y": row.score(y) * up,
            "group": "Recommended" if row.recommended else "On the front",
            "size": 140 if row.recommended else 36,
        }
        for row in sorted(summary.front, key=lambda row: row.recommended)
    ]


def _pairs(summary: BalanceSummary) -> list[tuple[str, str]]:
    facts = summary.objectives
    varied = [label for label in facts if len({row.score(label) for row in summary.front}) > 1]
    if edits := [label for label in facts if facts[label].counts_edits]:
        return [(edits[0], label) for label in _worked_on(summary) if label in varied]
    axes = varied if len(varied) > 1 else [*varied, *(k for k in facts if k not in varied)][:2]
    return list(combinations(axes, 2))[:MAX_PAIRS]


def _front(summary: BalanceSummary) -> Section:
    facts = summary.objectives
    pictures = {
        f"front {y} by {x}": charts.scatter(
            _dots(summary, x, y), axis(facts[x]), axis(facts[y]), guides(facts[x]), guides(facts[y])
        )
        for x, y in _pairs(summary)
    }
    text = (
        f"The front holds {counted(summary.front_size, 'design')}, shown here on fresh games and"
        " listed in front.csv. Along it, one aim improves only at another's cost."
    )
    if any(each.met is not None for each in facts.values()):
        text += f" Meeting every target: {summary.front_meeting_targets:,}."
    if summary.pruned:
        text += f" The pick then lost {counted(summary.pruned, 'edit')} that bought nothing."
    return Section("The Pareto front", [text, Charts(pictures)], folded=True)


def _convergence(summary: BalanceSummary) -> list[Section]:
    history, pictures = summary.convergence, {}
    if len(history["evaluations"]) < 2:
        return []
    for label, facts in _worked_on(summary).items():
        rows = [
            {"x": x, "y": y * facts.wording.scale, "group": f"{what} of the generation"}
            for what in ("median", "best")
            for x, y in zip(history["evaluations"], history[f"{what}/{label}"], strict=True)
        ]
        if not facts.met or not summary.ladder:
            name = f"convergence {label}"
            pictures[name] = charts.lines(rows, "evaluations", axis(facts), guides(facts))
    text = (
        f"The search made {counted(summary.evaluations, 'evaluation')} with"
        f" {counted(summary.search_games, 'game')}."
    )
    if pictures:
        text += " These are its own scores. If a line still improves at the end, more will help."
    return [Section("Convergence", [text, Charts(pictures)], folded=True)]


def _search_against_fresh(summary: BalanceSummary) -> list[Section]:
    played = {label: facts for label, facts in summary.objectives.items() if facts.search_games}
    means = summary.front_means
    rows = [
        [
            f.wording.title,
            *figures(f.wording, means[search_column(k)], means[k]),
            f"{f.search_games:,}",
        ]
        for k, f in played.items()
    ]
    pictures = {
        f"search against fresh {k}": charts.scatter(
            _dots(summary, k, k, x_in_search=True), "In the search", axis(facts), diagonal=True
        )
        for k, facts in played.items()
        if not summary.ladder
    }
    text = (
        "A search keeps the designs that scored best on a few games, and so it keeps those that"
        " were lucky. On fresh games the luck is gone, which is why only fresh scores count as"
        " results."
    )
    header = ["Mean over the front", "In the search", "On fresh games", "Games per search score"]
    blocks: list[str | Grid | Charts] = [text, Grid(header, rows), Charts(pictures)]
    return [Section("Search scores against fresh scores", blocks, folded=True)] if played else []


def under_each_bot(summary: BalanceSummary) -> list[Section]:
    verdicts = {None: Marked(""), True: Marked("met", "good"), False: Marked("not met", "bad")}
    rows: list[list[str | Marked]] = [
        [
            (facts := summary.objectives[row.objective]).wording.title,
            f"{row.bot} (searched)" if row.searched else row.bot,
            shown(facts, row.baseline),
            shown(facts, row.best),
            verdicts[row.met],
        ]
        for row in summary.by_bot
    ]
    text = (
        "A design tuned for one bot may not hold for players of another skill. Here each aim is"
        " measured with its first bot replaced."
    )
    grid = Grid(["", "Bot", baseline_name(summary), "Recommended", "Target"], rows, text_columns=2)
    return [Section("The result under each bot", [text, grid], folded=True)] if rows else []


def _meanings(summary: BalanceSummary) -> Section:
    rows = [[f.wording.title, f.about, k, f.spec] for k, f in summary.objectives.items()]
    header = ["Figure", "Means", "Its name in the study and its files", "Objective"]
    return Section("What the figures mean", [Grid(header, rows, 4)], folded=True)


def _heats(summary: BalanceSummary) -> Section:
    history, pictures = summary.convergence, {}
    for label, facts in _worked_on(summary).items():
        pairs = zip(history["games"], history[f"best/{label}"], strict=True)
        rows = [{"x": x, "y": y * facts.wording.scale, "group": ""} for x, y in pairs]
        pictures[f"convergence {label}"] = charts.lines(rows, "games", axis(facts), guides(facts))
    text = (
        f"The search played {counted(summary.evaluations, 'design')}, fitted a model to all their"
        " games, and raced the fixes that it favoured. It stops once it is sure of one. The line"
        " is what the model expected of the leading fix."
    )
    return Section("How the budget was spent", [text, Charts(pictures)], folded=True)


def of_the_search(summary: BalanceSummary) -> list[Section]:
    if summary.budget:
        return [*([_heats(summary)] if summary.search_games else []), _meanings(summary)]
    found = [_front(summary), *_convergence(summary), *_search_against_fresh(summary)]
    return [*found, _meanings(summary)]
