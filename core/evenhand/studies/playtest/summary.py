"""A playtest's results, and the verdicts that follow from them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.study_kind import Showcases
from evenhand.studies.outcomes import Figure, Repeats
from evenhand.studies.playtest.run import MAIN, PlaytestRun
from evenhand.studies.run import Case

Found = Mapping[str, Estimate]
UNCLEAR = "unclear"
SIDE_BY_SIDE = 6  # a sweep of up to this many settings is given in full
COMMON_DRAWS, RARE_COMEBACKS = 0.2, 0.1
_COMPARED = (
    "win_rate",
    "draws",
    "unfinished",
    "length",
    "branching",
    "lead_changes",
    "comebacks",
    "metric",
)


def _family(figures: Found, prefix: str) -> dict[str, Estimate]:
    return {
        k.removeprefix(f"{prefix}/"): v for k, v in figures.items() if k.startswith(f"{prefix}/")
    }


def _json(figures: Found, prefix: str) -> dict[str, Any]:
    return {name: estimate.json() for name, estimate in _family(figures, prefix).items()}


def seat_verdict(decided: list[Estimate], tolerance: float) -> str:
    """Even only if every seat's whole interval is within the tolerance of a fair share."""
    if not decided:
        return UNCLEAR
    fair = 1 / len(decided)
    if all(fair - tolerance <= e.low and e.high <= fair + tolerance for e in decided):
        return "even"
    if any((e.low > fair or e.high < fair) and abs(e.mean - fair) > tolerance for e in decided):
        return f"favours seat {max(range(len(decided)), key=lambda seat: decided[seat].mean)}"
    return UNCLEAR


def _against(estimate: Estimate, threshold: float) -> str:
    return (
        "common" if estimate.low > threshold else "rare" if estimate.high < threshold else UNCLEAR
    )


def _level(run: PlaytestRun, case: Case, figures: Found) -> dict[str, Any]:
    bots, decided = run.lineup(case.note), _family(figures, "decided")
    verdicts = {}
    if run.game.players > 1:
        verdicts["seats"] = seat_verdict(list(decided.values()), run.study.tolerance)
        verdicts["draws"] = _against(figures["draws"], COMMON_DRAWS)
    if "comebacks" in figures:
        verdicts["comebacks"] = _against(figures["comebacks"], RARE_COMEBACKS)
    seats = [
        {
            key: figures[f"{key}/{seat}"].json()
            for key in ("win_rate", "score", "decided")
            if f"{key}/{seat}" in figures
        }
        for seat in range(run.game.players)
    ]
    return {
        "bots": [str(bot) for bot in bots],
        "peeks": any(bot.peeks for bot in bots),
        "games": figures["length"].count,
        "seats": seats,
        "bot_win_rates": list(_json(figures, "bot_win_rate").values()),
        **{name: estimate.json() for name, estimate in figures.items() if "/" not in name},
        "metrics": _json(figures, "metric"),
        "verdicts": verdicts,
    }


def _flag(estimate: Estimate) -> int:
    return (estimate.low > 0) - (estimate.high < 0)


def _parts(figures: Found) -> list[dict[str, Any]]:
    worth, edge = _family(figures, "worth"), _family(figures, "edge")
    return [
        {
            "name": k,
            "worth": worth[k].json(),
            "edge": edge[k].json(),
            "flag": ("", "strong", "weak")[_flag(edge[k])],
            "deals": worth[k].count,
        }
        for k in sorted(worth, key=lambda name: -worth[name].mean)
    ]


def _bans(figures: Found) -> list[dict[str, Any]]:
    found = [
        (kind, *item)
        for kind in ("action", "part")
        for item in _family(figures, f"ban_{kind}").items()
    ]
    return [
        {
            "kind": kind,
            "name": name,
            "loss": loss.json(),
            "flag": ("", "needed", "harmful")[_flag(loss)],
            "deals": loss.count,
        }
        for kind, name, loss in sorted(found, key=lambda item: -item[2].mean)
    ]


def _warnings(levels: list[dict[str, Any]]) -> list[str]:
    warnings = []
    for question in dict.fromkeys(key for level in levels for key in level["verdicts"]):
        answers = {level["verdicts"].get(question, UNCLEAR): level for level in reversed(levels)}
        if len(clear := {k: v for k, v in answers.items() if k != UNCLEAR}) > 1:
            cases = "; ".join(f"{k} with {', '.join(v['bots'])}" for k, v in clear.items())
            warnings.append(f"The verdict on {question} changes with skill: {cases}.")
    for level in levels:
        bots = ", ".join(level["bots"])
        if level["unfinished"]["mean"] > 0:
            warnings.append(
                f"With {bots}, {level['unfinished']['mean']:.2%} of games hit the turn cap"
                " unfinished."
            )
        if level["peeks"]:
            warnings.append(f"The figures for {bots} come from a bot that sees hidden information.")
    return warnings


class Summary:
    def __init__(self) -> None:
        self._first: Repeats | None = None
        self._settings: list[dict[str, Any]] = []

    def figures(self, repeats: Repeats) -> list[Figure]:
        self._first = self._first or repeats
        run, first = repeats.run, repeats.outcomes[0]
        assert isinstance(run, PlaytestRun)
        if len(self._settings) <= SIDE_BY_SIDE:
            level = _level(run, first.cases["start"][0], first.scores["start"][MAIN])
            self._settings.append({"point": repeats.point, **level})
        return [
            Figure(
                number,
                case,
                name,
                estimate,
                compared=case == MAIN and name.split("/")[0] in _COMPARED,
            )
            for number, outcome in enumerate(repeats.outcomes, 1)
            for case, figures in outcome.scores["start"].items()
            for name, estimate in figures.items()
        ]

    def showcases(self) -> Showcases:
        assert self._first is not None
        run, main = self._first.run, self._first.outcomes[0].cases["start"][0]
        assert isinstance(run, PlaytestRun)
        return {"": (run.game, Match(run.lineup(main.note), rotate=not run.study.fixed_seats))}

    def finish(self, folder: Path) -> dict[str, Any]:
        assert self._first is not None
        run, outcome = self._first.run, self._first.outcomes[0]
        assert isinstance(run, PlaytestRun)
        cases, scores = outcome.cases["start"], outcome.scores["start"]
        levels = [_level(run, c, scores[c.name]) for c in cases if c.note["asks"] == "overview"]
        main, edges = scores[MAIN], cases[0].note["edges"]
        use, taken, gain = (_json(main, family) for family in ("use", "taken", "gain"))
        shares = [estimate.mean for estimate in _family(main, "length_bin").values()]
        rungs = [case for case in cases if case.note["asks"] == "ladder"]
        names = [Game.default_bot, *(str(run.lineup(c.note)[0]) for c in rungs)]
        return {
            "seeds": {"study": run.study.seed, "games": cases[0].seed},
            **levels[0],
            "lengths": {"edges": edges, "shares": shares},
            "action_use": [
                {
                    "name": k,
                    "per_game": taken[k],
                    "when_open": use[k],
                    "recorded_value": gain.get(k),
                }
                for k in use
            ],
            "skills": levels,
            "ladder": [
                {"bot": bot, "against": weaker, "games": scores[case.name]["share"].count}
                | {key: scores[case.name][key].json() for key in ("share", "gain")}
                for case, weaker, bot in zip(rungs, names, names[1:], strict=False)
            ],
            "parts": _parts(scores.get("parts", {})),
            "per_copy": bool(run.game.copies),
            "bans": _bans(scores.get("bans", {})),
            "warnings": _warnings(levels),
            "each_setting": self._settings if 1 < len(self._settings) <= SIDE_BY_SIDE else [],
            "shown_setting": self._first.point,
        }
