"""The report of one level."""

import shlex
from collections.abc import Mapping
from typing import Any

from evenhand import Charts, Grid, Marked, Page, Pictures, Section, words
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.levels import Level
from evenhand_plugins.match3.report import curves
from evenhand_plugins.match3.studies.rating import NEAR_MISS

Json = Mapping[str, Any]
PROXY = (
    "These are a bot's win rates. They rank levels, but predict your players' rates only once the"
    " deviation is fitted to them, with `player_rates`."
)
COMMON_SHUFFLES = 0.2


def _or_none(estimate: Json | None, form: Any = words.percent) -> str:
    return form(estimate) if estimate else "none"


def _at(rated: Json, deviation: float) -> Json:
    return next(row for row in rated["by_deviation"] if row["deviation"] == deviation)


def flag_text(rated: Json, flag: str) -> str:
    careful, random = (words.percent(_at(rated, deviation)) for deviation in (0, 1))
    if flag == "impossible":
        longest = rated["by_moves"][-1]
        return (
            f"Careful play wins {careful}, mostly for want of {rated['goals'][0]['goal']}. With"
            f" {longest['moves']} moves, players would win {words.percent(longest)}."
        )
    if flag == "spike":
        wanted = rated["neighbours"]
        enough = [row["moves"] for row in rated["by_moves"] if row["mean"] >= wanted]
        fix = (
            f"{enough[0]} moves, not {rated['moves']}, would match them."
            if enough
            else (
                f"Even {rated['by_moves'][-1]['moves']} moves would not match them: ease its goals."
            )
        )
        return (
            f"It wins {words.percent(rated['win_rate'])}, and the levels around it {wanted:.0%}."
            f" {fix}"
        )
    return f"Random moves win {random}, and careful play {careful}."


def findings(rated: Json) -> list[str]:
    found = [f"{flag.capitalize()}. {flag_text(rated, flag)}" for flag in rated["flags"]]
    if not set(rated["flags"]) - {"spike"}:
        found.append(
            f"Skill counts. {flag_text(rated, '')}"
            if _at(rated, 0)["low"] > _at(rated, 1)["high"]
            else flag_text(rated, "")
        )
    if rated["losses"]:
        goal, limits = rated["goals"][0], {row["moves"]: row for row in rated["by_moves"]}
        if len(rated["goals"]) > 1:
            found.append(
                f"The goal {goal['goal']} is missed most: in {words.percent(goal['missed'])} of"
                " losses."
            )
        found.append(
            f"{words.percent(rated['near_misses'])} of losses are within {NEAR_MISS} moves of a"
            " win."
        )
        if more := limits.get(rated["moves"] + 5):
            found[-1] += f" Five more moves would bring the win rate to {words.percent(more)}."
    if attempts := rated["attempts"]:
        found.append(
            f"A player needs {words.interval(attempts['average'])} attempts on average, and nine in"
            f" ten are through within {attempts['nine_in_ten']['mean']}."
        )
    if rated["dead_boards"]["mean"]:
        found.append(
            f"{words.percent(rated['dead_boards'])} of runs end on a dead board. Open it up."
        )
    if rated["shuffled"]["low"] > COMMON_SHUFFLES:
        found.append(
            f"{words.percent(rated['shuffled'])} of runs need a shuffle. Try fewer colours."
        )
    return found


def pictures(study: Any, level: Level, rated: Json, both: bool = True) -> Pictures:
    table = study.seat(level)
    drawn = {}
    if both or not rated["losses"]:
        drawn["The level"] = view.level_picture(table).svg()
    if rated["losses"]:
        what = "still to clear" if table.has_obstacles else "never cleared"
        drawn[f"Cells {what}, in % of losses"] = view.level_picture(table, rated["uncleared"]).svg()
    return Pictures(drawn)


def _statistics(rated: Json) -> Grid:
    attempts = rated["attempts"] or {}
    rows = {
        "Move limit": str(rated["moves"]),
        "Runs": f"{rated['runs']:,}",
        "Lost": f"{words.percent(rated['loss_rate'])}: {words.counted(rated['losses'], 'run')}",
        "Completion of lost runs": _or_none(rated["completion_of_losses"]),
        f"Near misses: losses within {NEAR_MISS} moves of a win": _or_none(rated["near_misses"]),
        "Moves in wins": _or_none(rated["moves_in_wins"], words.interval),
        "Score": words.interval(rated["score"]),
        "Lowest and highest score": " to ".join(f"{score:,}" for score in rated["score_range"]),
        "Attempts needed, on average": _or_none(attempts.get("average"), words.interval),
        "Attempts for nine players in ten": _or_none(
            attempts.get("nine_in_ten"), "{0[mean]} ({0[low]} to {0[high]})".format
        ),
        "Runs with a shuffle": words.percent(rated["shuffled"]),
        "Shuffles in a run": words.interval(rated["shuffles"]),
        "Dead boards": words.percent(rated["dead_boards"]),
    }
    return Grid(["", "Value"], list(rows.items()))


def goals_grid(rated: Json) -> Grid:
    return Grid(
        ["Goal", "Missed in losses", "The only one missed", "Left when missed"],
        [
            [
                f"{g['goal']}: {g['count']:,}",
                _or_none(g["missed"]),
                _or_none(g["only_one_missed"]),
                _or_none(g["left"], words.interval),
            ]
            for g in rated["goals"]
        ],
    )


def _stars(level: Level, rated: Json) -> Section:
    if not rated["suggested_stars"]:
        return Section("Stars", ["Too few runs were won to suggest thresholds."])
    rows = [["★" * n, words.interval(star)] for n, star in enumerate(rated["suggested_stars"], 1)]
    for row, score, won in zip(rows, level.stars, rated["stars"] or (), strict=False):
        row += [f"{score:,}", words.percent(won)]
    header = ["", "Suggested score", "Present score", "Wins that end with it"][: len(rows[0])]
    text = (
        "At the suggested scores, three wins in five earn two stars or more, and one in five earns"
        " three."
    )
    return Section("Stars", [Grid(header, rows), text])


def _runs(study: Any, summary: Json, rated: Json) -> Section:
    seed, settings = summary["seeds"]["runs"], summary["settings"]
    command = ["evenhand", "simulate", "match3"]
    command += ["--design", settings["design"]] if settings.get("design") else []
    rules = {
        "level": rated["name"],
        "tactics": ",".join(study.table.tactics),
        "extra_moves": study.table.extra_moves,
    }
    command += [
        part for key, value in rules.items() if value for part in ("--set", f"{key}={value}")
    ]
    command += ["--bot", rated["bot"], "--seed", str(seed), "--first", "RUN", "--games", "1"]
    rows: list[list[str | Marked]] = [
        [
            str(run),
            Marked("won", "good") if won else Marked("lost", "bad"),
            str(seed),
            str(moves),
            f"{completion:.0%}",
            f"{score:,}",
            "★" * stars,
            str(shuffles),
        ]
        for run, won, moves, completion, score, stars, shuffles in summary["runs"]
    ]
    header = ["Run", "Result", "Seed", "Moves", "Completion", "Score", "Stars", "Shuffles"]
    text = (
        "runs.csv has every run. To watch one, record it with this, and open it with `evenhand"
        " replay`:"
    )
    return Section(
        "Each run",
        [text, shlex.join([*command, "--traces", "traces"]), Grid(header, rows, 2)],
        True,
    )


def page(study: Any, summary: Json) -> Page:
    (level,), (rated,) = study.levels, summary["levels"]
    result = Page(
        f"{level.name} is won in {words.percent(rated['win_rate'])} of runs, with"
        f" {words.counted(rated['moves'], 'move')} at deviation {rated['deviation']:g}.",
        "bad" if rated["flags"] else "",
        findings(rated),
    )
    chance = "deviation: the share of moves made at random"
    drawn = {
        "win rate by deviation": curves.along(
            rated["by_deviation"], "deviation", chance, rated["deviation"]
        ),
        "win rate by move limit": curves.along(
            rated["by_moves"], "moves", "move limit", rated["moves"]
        ),
    }
    tables = [
        Grid(
            [title, "Win rate"],
            [
                [f"{row[key]:g}", words.percent(row)]
                for row in rated[f"by_{key}"]
                if row["mean"] or key == "deviation"
            ],
        )
        for title, key in (("Deviation", "deviation"), ("Move limit", "moves"))
    ]
    tactics = f"The tactics, in order: {', '.join(rated['tactics'])}. {PROXY}"
    result.sections = [
        Section("Where runs are lost", [pictures(study, level, rated), goals_grid(rated)]),
        Section("Skill and the move limit", [Charts(drawn), tactics]),
        Section("Statistics", [_statistics(rated)]),
        _stars(level, rated),
        Section("Win rates at each deviation and move limit", tables, folded=True),
        _runs(study, summary, rated),
    ]
    return result
