"""What is asked of a driver: who plays, and under which conditions."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.errors import InputError
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import even_share, side_by_seat


@dataclass(frozen=True)
class Match:
    """Who plays, and under which conditions. The conditions apply to the first bot.

    A list of bots that is shorter than the table repeats round it.
    """

    bots: Sequence[Bot]
    rotate: bool = True
    """In game `i`, bot `b` sits in seat `(b + i) % players`; otherwise always in seat `b`."""
    part: int = -1
    """A part that the first bot is given, or, without `held`, denied."""
    held: bool = True
    banned_action: int = -1
    """A kind of action that the first bot may take only when it has nothing else."""
    banned_part: int = -1
    watched: bool = False
    """Also count branching, action use and lead changes, which is slower."""

    @classmethod
    def against(cls, bot: Bot, others: Bot, game: Game) -> "Match":
        """One bot, with every other seat played by another."""
        return cls([bot, *[others] * (game.players - 1)])

    @classmethod
    def for_gain(cls, bot: Bot, others: Bot, game: Game) -> list["Match"]:
        """What `Played.gain` needs. Unless the rules fix a share, `others` play the same deals."""
        contest = cls.against(bot, others, game)
        return [contest] if even_share(game) else [contest, cls([others])]

    @classmethod
    def for_parts(cls, bots: Sequence[Bot], game: Game) -> list["Match"]:
        """For each part, a match with it and one without: what `Played.worth` needs."""
        if not game.parts:
            raise InputError(f"{game.name} declares no parts to compare", "Use another objective.")
        return [
            cls(bots) if held and game.copies else cls(bots, part=part, held=held)
            for part in range(len(game.parts))
            for held in (True, False)
        ]

    def lineup(self, players: int) -> list[Bot]:
        return [self.bots[seat % len(self.bots)] for seat in range(players)]


def by_side(bots: Sequence[Bot], game: Game) -> Match:
    """Each side played by one of these bots, in all of its seats."""
    return Match([bots[side] for side in side_by_seat(game)], rotate=False)
