"""The keys of a playtest, and those that `evenhand balance` gives it."""

from typing import Any

from pydantic import Field, field_validator

from evenhand.engine.runner import seconds_per_game
from evenhand.errors import located
from evenhand.kinds.pricing.price_list import price_list
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.drafting import Draft, Options
from evenhand.pipeline.schema import Games, Model, Study, Whole
from evenhand.protocol.game import usual_bot
from evenhand.protocol.match import Match

CLEAR_GAMES, CLEAR_SECONDS = 6000, 4  # enough for a win rate to within 1.3 points


class Doublings(Model):
    """The key `ladder`: a search bot against itself at half the effort, again and again."""

    bot: str | None = None
    parameter: str = "playouts"
    start: Whole = Field(default=4, ge=1)
    doublings: Whole | None = Field(default=None, ge=0, le=16)
    games: Games | None = None


class PlaytestStudy(Study):
    bots: list[str] | None = None
    fixed_seats: bool = False
    games: Games | None = None
    precision: float | None = Field(default=None, ge=1e-5, le=0.25)
    skills: list[str] | None = None
    ladder: Doublings = Field(default_factory=Doublings)
    parts: bool = True
    bans: bool = True
    part_games: Games | None = None
    price: bool | str | None = None
    tolerance: float = Field(default=0.02, ge=0, le=0.5)

    @field_validator("ladder", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        if isinstance(value, bool):
            return {} if value else {"doublings": 0}
        return value

    @field_validator("bots", "skills", mode="before")
    @classmethod
    def _one_bot(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class PlaytestDraft(Draft):
    def take(self, options: Options) -> None:
        """It leaves out the tree searches, which take longer than all the rest."""
        self.study |= {"skills": list(self.game.ladder), "ladder": False}
        with located(place="--price"):
            if price_list(self.game, options.keys.get("price")):  # prices say the same, and better
                self.study |= {"parts": False, "bans": False}
        bots = [load_bot(usual_bot(self.game), self.game)]
        pace = seconds_per_game(self.game, Match(bots, watched=True))
        if CLEAR_GAMES * pace < CLEAR_SECONDS:  # a slower game gets as many as it can afford
            self.study["games"] = CLEAR_GAMES
