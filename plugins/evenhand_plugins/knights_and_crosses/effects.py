"""The effects that cards are made of, and how a card table writes them."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Self

from evenhand import InputError

# In the order of their stages: at once, then discards, then picks on the board.
(
    DAMAGE_ALL,
    DESTROY_ALL,
    FREEZE_ALL,
    DRAW,
    OPPONENT_DRAWS,
    RETURN_IF_BEHIND,
    END_TURN,
    DISCARD,
    DAMAGE,
    DESTROY,
    SHIELD,
    UNSHIELD,
    FREEZE,
    THAW,
    BLOCK,
    CLAIM,
) = range(16)
EITHER, OWN, ENEMY = range(3)
MAX_AMOUNT = 10

_ON_PIECES = {DAMAGE: "damage", DESTROY: "destroy", SHIELD: "shield", UNSHIELD: "unshield"}
_PHRASES = {
    "damage every piece": (DAMAGE_ALL, EITHER),
    "destroy every piece": (DESTROY_ALL, EITHER),
    "freeze every empty cell": (FREEZE_ALL, EITHER),
    "freeze every empty cell without rock": (FREEZE_ALL, EITHER),
    "draw N": (DRAW, EITHER),
    "opponent draws N": (OPPONENT_DRAWS, EITHER),
    "returns to hand if you have fewer pieces": (RETURN_IF_BEHIND, EITHER),
    "end the turn": (END_TURN, EITHER),
    "discard N": (DISCARD, EITHER),
    "remove N shields": (UNSHIELD, EITHER),
    "remove N shield": (UNSHIELD, EITHER),
    "freeze N": (FREEZE, EITHER),
    "thaw N": (THAW, EITHER),
    "block N": (BLOCK, EITHER),
    "claim N": (CLAIM, EITHER),
} | {
    f"{verb}{whose} N": (kind, side)
    for kind, verb in _ON_PIECES.items()
    for side, whose in enumerate(("", " own", " enemy"))
}
_NUMBER = re.compile(r"-?\d+", re.ASCII)


@dataclass(frozen=True)
class Effect:
    phrase: str
    """As the table has it, in lower case and with N for its amount."""
    amount: int

    @classmethod
    def parse(cls, text: str) -> Self:
        words = " ".join(text.lower().split()).removesuffix(".")
        phrase, amounts = _NUMBER.sub("N", words), _NUMBER.findall(words)
        if phrase not in _PHRASES:
            near = get_close_matches(phrase[:100], _PHRASES, n=1)
            known = ", ".join(known for known in _PHRASES if not re.search("own|enemy", known))
            fix = f"Did you mean '{near[0]}'?" if near else f"Choose from: {known}."
            raise InputError(f"unknown effect '{text.strip()[:60]}'", fix)
        if amounts and not (len(amounts[0]) < 9 and 1 <= int(amounts[0]) <= MAX_AMOUNT):
            raise InputError(f"'{words[:60]}' has no usable amount", f"Give 1 to {MAX_AMOUNT}.")
        return cls(phrase, int(amounts[0]) if amounts else 1)

    @property
    def kind(self) -> int:
        return _PHRASES[self.phrase][0]

    @property
    def side(self) -> int:
        return _PHRASES[self.phrase][1]

    @property
    def counted(self) -> bool:
        return "N" in self.phrase

    @property
    def label(self) -> str:
        """The phrase with no amount: its column in a search."""
        return "remove shields" if "remove" in self.phrase else self.phrase.replace(" N", "")

    @property
    def stage(self) -> int:
        return (self.kind >= DISCARD) + (self.kind > DISCARD)

    def of(self, amount: int) -> Self:
        return replace(self, amount=amount)

    def __str__(self) -> str:
        if "remove" in self.phrase:
            return f"remove {self.amount} shield{'s' * (self.amount != 1)}"
        return self.phrase.replace("N", str(self.amount))


def split_effects(text: str) -> list[str]:
    return [part for part in re.split("[;,]", text) if part.strip()]


def parse_effects(text: str) -> tuple[Effect, ...]:
    return tuple(map(Effect.parse, split_effects(text)))
