"""The goal, rules and keywords that a play page shows."""

import inspect
from dataclasses import replace

from evenhand.protocol.game import Game, NarratedGame, RankedGame
from evenhand.protocol.outcomes import Teams, declared_scoring, has_rivals
from evenhand.protocol.presentation import Guide
from evenhand.protocol.records import class_of
from evenhand.protocol.rules import overrides
from evenhand.report.words import listed
from evenhand.web import views


def _usual_goal(game: Game) -> str:
    if scoring := declared_scoring(game):
        way = "high" if scoring.best > scoring.worst else "low"
        return f"Score as {way} as you can. The best score is {scoring.best:g}."
    if overrides(class_of(game), "winner") or isinstance(game, RankedGame) or not has_rivals(game):
        return ""  # only its author can say
    return "Finish with the highest score."


def _from_docstring(game: Game) -> Guide:
    cls = class_of(game)
    more = inspect.cleandoc(cls.__doc__ or "").split("\n\n")[1:]
    lines = [line for line in (views.about(cls), *(" ".join(p.split()) for p in more)) if line]
    goal = _usual_goal(game)
    return Guide(goal, lines) if goal or not lines else Guide(lines[0], lines[1:])


def guide_for(game: Game, seat: int) -> dict[str, object]:
    guide = (game.guide() if isinstance(game, NarratedGame) else None) or _from_docstring(game)
    side = next(side for side in Teams.of(game).sides if seat in side)
    if partners := [f"Player {other + 1}" for other in side if other != seat]:
        guide = replace(guide, goal=f"{guide.goal} You win or lose with {listed(partners)}.")
    return {
        "goal": guide.goal.strip(),
        "rules": [guide.rules] if isinstance(guide.rules, str) else [*map(str, guide.rules)],
        "keywords": [[str(word), str(meaning)] for word, meaning in guide.keywords.items()],
    }
