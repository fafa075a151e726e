"""What a card's text means. The numbers that stand for things are those of compiled play too."""

from dataclasses import dataclass

# When an ability happens.
PLAYED, DIES, TURN_STARTS, TURN_ENDS, ATTACKS, IS_DAMAGED, ANOTHER_DIES = range(7)
YOU_PLAY, ALLY, SCRAPPED, BOUGHT, WORTH = range(7, 12)
TRIGGERS = 12

# What an effect does. The last few only steer, and are made when a card is compiled.
END, GAIN, LOSE, PAY, DRAW, DAMAGE, RESTORE, GIVE, REMOVE, SILENCE, DESTROY = range(11)
FREEZE, BOUNCE, SUMMON, MOVE, REPLAY, ROLL, IF, CHOICE = range(11, 19)
COUNT, OPTION, JUMP, WHEN = range(19, 23)

# Whose, as bits. In a duel the opponent is all of the others.
YOU, OPPONENT, THE_REST = 1, 2, 4
OTHERS, EVERYONE = OPPONENT | THE_REST, YOU | OPPONENT | THE_REST
# Where, as bits. A player is a place too, so that one target can be a creature or a player.
PLAYER, IN_PLAY, HAND, DISCARDS, DECK, MARKET, TRASH = (1 << n for n in range(7))
OWNED = IN_PLAY | HAND | DISCARDS | DECK
# Which of them.
ALL, CHOSEN, AT_RANDOM, THIS, IT, UP_TO, DOWN_TO = range(7)
# What a selection's limits are on. The last is a cost above that of the card picked before.
NO_STAT, COST, ATTACK_STAT, HEALTH_STAT, COST_ABOVE = range(5)
# What is counted.
THINGS, RESOURCE, EMPTY_PILES, DONE = range(4)

LIFE, MANA, COINS, ATTACK, ACTIONS, BUYS, POINTS = range(7)
RESOURCES = ("life", "mana", "coins", "attack", "actions", "buys", "points")
MOST_OWN = 5
"""The designer's own resources come after those."""

KEYWORDS = (
    *("Guard", "Charge", "Rush", "Drain", "Lethal", "Ward", "Breakthrough", "Stealth"),
    *("Windfury", "Defender", "Blocks attacks"),
)
GUARD, CHARGE, RUSH, DRAIN, LETHAL, WARD, BREAKTHROUGH, STEALTH, WINDFURY, DEFENDER, BLOCKS = (
    1 << n for n in range(len(KEYWORDS))
)
LARGEST = 999
"""Of a number in the text, and so also "no limit"."""


class NotUnderstood(Exception):
    """It may say why, in words that follow the sentence at fault."""


@dataclass(frozen=True)
class Amount:
    value: int = 1
    sides: int = 0
    """With these, `value` is a number of dice, and `plus` is added to their roll."""
    plus: int = 0


@dataclass(frozen=True)
class Selection:
    """Some players, creatures or cards."""

    whose: int = YOU
    where: int = PLAYER
    how: int = ALL
    tag: str = ""
    card: str = ""
    keywords: int = 0
    others: bool = False
    """Whether the card itself is left out."""
    stat: int = NO_STAT
    least: int = 0
    most: int = LARGEST


@dataclass(frozen=True)
class Count:
    what: int
    of: Selection = Selection()
    resource: int = 0
    every: int = 1


@dataclass(frozen=True)
class Effect:
    verb: int
    amount: Amount = Amount()
    on: Selection = Selection()
    thing: int = 0
    """A resource, some keywords, or where cards go."""
    stats: tuple[int, int] = (0, 0)
    """Attack and health, that are given or that a summoned creature has."""
    name: str = ""
    brief: bool = False
    """Whether it lasts only this turn."""
    count: Count | None = None
    """It multiplies the amount. For `IF`, it must be within `stats`."""
    branches: tuple[tuple["Effect", ...], ...] = ()


@dataclass(frozen=True)
class Ability:
    trigger: int
    effects: tuple[Effect, ...]
    of: Selection | None = None
    """What must be played, or die, to set it off."""
    first_only: bool = False


@dataclass(frozen=True)
class Figure:
    """A number in the text, which a study may change."""

    role: str
    value: int
    start: int
    end: int


@dataclass(frozen=True)
class Meaning:
    keywords: int = 0
    abilities: tuple[Ability, ...] = ()
    figures: tuple[Figure, ...] = ()


def all_effects(effects: tuple[Effect, ...]) -> list[Effect]:
    """With those inside them."""
    inner = ([e, *(x for branch in e.branches for x in all_effects(branch))] for e in effects)
    return [effect for some in inner for effect in some]
