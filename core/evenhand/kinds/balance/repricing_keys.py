"""When a balance study reprices by default, and what it then aims for beside fair prices."""

from collections.abc import Mapping

from evenhand.engine.runner import affordable, seconds_per_game
from evenhand.kinds.pricing.price_list import price_list
from evenhand.loading.plugins import load_bot
from evenhand.protocol.game import Game, usual_bot, usual_objectives
from evenhand.protocol.match import Match

OTHER_SEARCHES = ("evolve", "choose", "tune")
SEAT_GAP = 0.06  # of two seats, each is then within three points of even
SECONDS, FINAL_GAMES = 10, (4000, 10_000)


def repricing_keys(game: Game, study: Mapping[str, object]) -> dict[str, object]:
    """For a study that names no objectives. Empty where the game, or the study, aims elsewhere."""
    wanted, usual = study.get("price"), usual_objectives(game)
    own_aims = (
        "objectives" in game.default_study()
        or game.default_objectives is not Game.default_objectives
    )
    if not wanted and (own_aims or any(map(study.get, OTHER_SEARCHES))):
        return {}
    if not (listed := price_list(game, wanted)):
        return {}
    pace = seconds_per_game(game, Match([load_bot(usual_bot(game), game)]))
    keys = {"price": listed.column, "rule_changes": 1}
    keys["final_games"] = affordable(SECONDS, pace, *FINAL_GAMES)
    if usual is Game.default_objectives:
        keys["objectives"] = {"seat_balance": {"at_most": SEAT_GAP}}
    return keys
