"""The report of one level."""

from collections.abc import Callable

from evenhand import Charts, Estimate, Grid, Marked, Page, Pictures, Section, quoted, words
from evenhand_plugins.match3.report import curves
from evenhand_plugins.match3.report.findings import findings
from evenhand_plugins.match3.studies.playtest_summary import PlaytestSummary, RatedLevel
from evenhand_plugins.match3.studies.rating import NEAR_MISS

PROXY = (
    "These are a bot's win rates. They rank levels, but predict your players' rates only once the"
    " deviation is fitted to them, with `player_rates`."
)


def _or_none(estimate: Estimate | None, form: Callable[[Estimate], str] = words.percent) -> str:
    return form(estimate) if estimate else "none"


def _statistics(level: RatedLevel) -> Grid:
    average = nine_in_ten = "none"
    if level.attempts:
        average, most = words.interval(level.attempts.average), level.attempts.nine_in_ten
        nine_in_ten = f"{most.mean} ({most.low} to {most.high})"
    rows = {
        "Move limit": str(level.moves),
        "Runs": f"{level.runs:,}",
        "Lost": f"{words.percent(level.loss_rate)}: {words.counted(level.losses, 'run')}",
        "Completion of lost runs": _or_none(level.completion_of_losses),
        f"Near misses: losses within {NEAR_MISS} moves of a win": _or_none(level.near_misses),
        "Moves in wins": _or_none(level.moves_in_wins, words.interval),
        "Score": words.interval(level.score),
        "Lowest and highest score": " to ".join(f"{score:,}" for score in level.score_range),
        "Attempts needed, on average": average,
        "Attempts for nine players in ten": nine_in_ten,
        "Runs with a shuffle": words.percent(level.shuffled),
        "Shuffles in a run": words.interval(level.shuffles),
        "Dead boards": words.percent(level.dead_boards),
    }
    return Grid(["", "Value"], list(rows.items()))


def goals_grid(level: RatedLevel) -> Grid:
    return Grid(
        ["Goal", "Missed in losses", "The only one missed", "Left when missed"],
        [
            [
                f"{g.goal}: {g.count:,}",
                _or_none(g.missed),
                _or_none(g.only_one_missed),
                _or_none(g.left, words.interval),
            ]
            for g in level.goals
        ],
    )


def _rates_grid(title: str, rates: dict[float, Estimate]) -> Grid:
    return Grid([title, "Win rate"], [[f"{at:g}", words.percent(r)] for at, r in rates.items()])


def _stars(level: RatedLevel) -> Section:
    if not level.suggested_stars:
        return Section("Stars", ["Too few runs were won to suggest thresholds."])
    rows = [
        ["★" * n, words.interval(Estimate(star.mean, star.low, star.high))]
        for n, star in enumerate(level.suggested_stars, 1)
    ]
    for row, score, won in zip(rows, level.star_scores, level.stars or (), strict=False):
        row += [f"{score:,}", _or_none(won)]
    header = ["", "Suggested score", "Present score", "Wins that end with it"][: len(rows[0])]
    text = (
        "At the suggested scores, three wins in five earn two stars or more, and one in five earns"
        " three."
    )
    return Section("Stars", [Grid(header, rows), text])


def _replay_command(summary: PlaytestSummary, level: RatedLevel) -> str:
    command = ["evenhand", "simulate", "match3"]
    if design := summary.settings.get("design"):
        command += ["--design", str(design)]
    command += ["--set", f"level={level.name}"]
    if summary.tactics:
        command += ["--set", f"tactics={','.join(summary.tactics)}"]
    if summary.extra_moves:
        command += ["--set", f"extra_moves={summary.extra_moves}"]
    command += ["--bot", level.bot, "--seed", str(summary.seeds["runs"])]
    command += ["--first", "RUN", "--games", "1", "--traces", "traces"]
    return " ".join(map(quoted, command))


def _runs(summary: PlaytestSummary, level: RatedLevel) -> Section:
    rows: list[list[str | Marked]] = [
        [
            str(run.run),
            Marked("won", "good") if run.won else Marked("lost", "bad"),
            str(summary.seeds["runs"]),
            str(run.moves),
            f"{run.completion:.0%}",
            f"{run.score:,}",
            "★" * run.stars,
            str(run.shuffles),
        ]
        for run in summary.runs or ()
    ]
    header = ["Run", "Result", "Seed", "Moves", "Completion", "Score", "Stars", "Shuffles"]
    text = (
        "runs.csv has every run. To watch one, record it with this, and open it with `evenhand"
        " replay`:"
    )
    blocks: list[str | Grid] = [text, _replay_command(summary, level), Grid(header, rows, 2)]
    return Section("Each run", blocks, folded=True)


def page(summary: PlaytestSummary) -> Page:
    (level,) = summary.levels
    result = Page(
        f"{level.name} is won in {words.percent(level.win_rate)} of runs, with"
        f" {words.counted(level.moves, 'move')} at deviation {level.deviation:g}.",
        "bad" if level.flags else "",
        findings(level),
    )
    chance = "deviation: the share of moves made at random"
    by_deviation = {at.deviation: at.rate for at in level.by_deviation}
    by_moves: dict[float, Estimate] = {at.moves: at.rate for at in level.by_moves}
    drawn = {
        "win rate by deviation": curves.along(by_deviation, "deviation", chance, level.deviation),
        "win rate by move limit": curves.along(by_moves, "moves", "move limit", level.moves),
    }
    tables = [
        _rates_grid("Deviation", by_deviation),
        _rates_grid("Move limit", {limit: rate for limit, rate in by_moves.items() if rate.mean}),
    ]
    tactics = f"The tactics, in order: {', '.join(level.tactics)}. {PROXY}"
    result.sections = [
        Section("Where runs are lost", [Pictures(level.pictures or {}), goals_grid(level)]),
        Section("Skill and the move limit", [Charts(drawn), tactics]),
        Section("Statistics", [_statistics(level)]),
        _stars(level),
        Section("Win rates at each deviation and move limit", tables, folded=True),
        _runs(summary, level),
    ]
    return result
