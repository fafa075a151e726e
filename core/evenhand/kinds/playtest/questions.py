"""What a playtest asks. Each question is a case."""

from dataclasses import dataclass, field

from evenhand.kinds.common.staged import Case, Stage

MEASURE = "question"  # a case has only one


@dataclass(frozen=True)
class Who:
    """Which bots play: the search at one of its doublings, a skill level, or the study's own."""

    doubling: int | None = None
    skill: int | None = None


@dataclass(frozen=True, eq=False)
class Question(Case):
    who: Who
    length: float
    """How many actions a game takes, by the pilot."""


@dataclass(frozen=True, eq=False)
class HowGamesGo(Question):
    edges: list[int] = field(default_factory=list)
    """Of the bins of game length."""


@dataclass(frozen=True, eq=False)
class DoesSearchPay(Question):
    """Against the doubling before, or random play."""


@dataclass(frozen=True, eq=False)
class WhatPartsAreWorth(Question):
    pass


@dataclass(frozen=True, eq=False)
class WhatBansCost(Question):
    pass


class Questions(Stage):
    main: HowGamesGo
    skills: list[HowGamesGo]
    doublings: list[DoesSearchPay]
    parts: WhatPartsAreWorth | None
    bans: WhatBansCost | None

    def cases(self) -> list[Question]:
        return [self.main, *self.skills, *self.doublings, *filter(None, [self.parts, self.bans])]
