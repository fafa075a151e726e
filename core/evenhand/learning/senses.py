"""What the learner notices in a state.

A *reading* is a state as 64-bit words. Each `Sense` is a number in it, a set of bits, or a pile.
Every value that it can take has a row of weights, so a position is a short list of rows, and a
move changes only a few of them.
"""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from evenhand.protocol.streams import MAX_SEATS

# Ahead of the state's own words come some facts that the rules work out, as floats.
TURN, EVALUATION, SCORES = 0, 1, 2
FEATURES, MAX_FEATURES = SCORES + MAX_SEATS, 32
FIRST_WORD = FEATURES + MAX_FEATURES
TURN_NAME, FEATURE_NAME = "(turn)", "(feature)"
MAX_WORDS = MAX_SENSES = 16_384
MAX_STATE_ROWS = 60_000
View = Literal["number", "bits", "bag", "places", "top"]


class Sense(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    name: str
    """The field, with no seat in it. Senses of one name learn from one another."""
    owner: int | None = Field(ge=0, lt=MAX_SEATS)
    element: int = 0
    viewers: int = Field(ge=0, lt=1 << MAX_SEATS)
    """A bit for each seat that can see it."""
    bit: int = Field(ge=0)
    """Where in the reading it starts."""
    bits: int = Field(ge=1, le=64)
    form: Literal["signed", "unsigned", "float"]
    low: float
    step: float = Field(gt=0)
    bins: int = Field(ge=1)
    view: View = "number"
    """A pile is seen as its cards in any order, as the card at each place, or as its last card."""
    size: int = Field(default=1, ge=1)
    """The cards that a pile can hold, or the bits of a set."""
    shown: list[int] = []
    """Of a set of bits, those that each seat can see."""
    length_bit: int = Field(default=0, ge=0)
    length_bits: int = Field(default=1, ge=1, le=64)

    @property
    def rows(self) -> int:
        return self.bins * (self.size if self.view in ("places", "bits") else 1)

    @property
    def is_pile(self) -> bool:
        return self.view not in ("number", "bits")

    @property
    def last_word(self) -> int:
        return max(self.bit + self.bits * self.size - 1, self.length_bit) // 64


class Senses(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    players: int = Field(ge=1, le=MAX_SEATS)
    source: list[NonNegativeInt] = Field(max_length=MAX_WORDS)
    """The facts and words that a reading keeps, in rising order."""
    usual: list[int]
    """The commonest reading. What is as usual needs no row."""
    each: list[Sense] = Field(max_length=MAX_SENSES)
    """In the order of their bits, with the piles last."""

    @model_validator(mode="after")
    def _in_bounds(self) -> Self:
        """Compiled code checks no index."""
        words, order = len(self.source), [(each.is_pile, each.bit) for each in self.each]
        fits = len(self.usual) == words and self.rows * self.players <= MAX_STATE_ROWS
        fits &= order == sorted(order) and self.source == sorted(self.source)
        fits &= all(-(2**63) <= word < 2**63 for word in self.usual)
        sets = [each for each in self.each if each.view == "bits"]
        fits &= all(len(s.shown) == self.players and s.bit % 64 + s.size <= 64 for s in sets)
        if not (fits and all(sense.last_word < words for sense in self.each)):
            raise ValueError("the senses do not fit the reading")
        return self

    @property
    def rows(self) -> int:
        """For each seat."""
        return sum(sense.rows for sense in self.each)
