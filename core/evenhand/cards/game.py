"""A game whose design is a `CardSheet`, and whose state keeps its cards in piles."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from evenhand.cards.hiding import hidden_piles, redeal_piles, seen
from evenhand.cards.piles import Pile, PileField
from evenhand.cards.sheet import CardSheet, arrays_of, card_names
from evenhand.engine.secrecy import might_be_another
from evenhand.errors import InputError
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array, Record, array, class_of, layout
from evenhand.protocol.rows import CUT_PARTS, PART_BITS
from evenhand.protocol.rules import Rules, State
from evenhand.protocol.streams import Stream
from evenhand.protocol.wording import Noun


def _stray_piles(cls: type, nested: bool = False) -> Iterator[str]:
    """Those whose secrets would not be kept."""
    for name, field in layout(cls).fields.items():
        if isinstance(field, PileField):
            if nested and field.seen_by != "everyone":
                yield name
        elif field.nested and not issubclass(field.kind, Pile):
            yield from _stray_piles(field.kind, True)


def _lines(state: Record, names: Sequence[str]) -> Iterator[str]:
    fields = layout(class_of(state)).fields
    for name, value in seen(state, None, names).items():
        title = name.replace("_", " ")
        if not (isinstance(fields[name], PileField) and isinstance(value, list)):
            yield f"{title}: {value}"
        elif fields[name].shape:
            for seat, cards in enumerate(value, 1):
                yield f"Player {seat}'s {title}: {', '.join(cards) or 'empty'}"
        else:
            yield f"{title}: {', '.join(value) or 'empty'}"


class CardGame(Game[State]):
    """The sheet's cards are its parts, and `self.cards` has an array for each column.

    An action from 0 up is a card. Those named in `actions` are -1, -2 and so on.
    """

    part_noun = Noun("card", "cards")
    cards: Any
    _evenhand_hidden: ClassVar[Array]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(sheet := vars(cls).get("design_type"), type) and issubclass(sheet, CardSheet):
            cls.cards = array(sheet._arrays)
        if not (isinstance(state := vars(cls).get("state"), type) and issubclass(state, Record)):
            return
        for name in _stray_piles(state):
            raise TypeError(f"declare the hidden pile '{name}' in the state itself, with seats")
        cls._evenhand_hidden = hidden_piles(state)
        if not len(cls._evenhand_hidden) and cls.redeal is CardGame.redeal:
            # A game that has these two counts as one with secrets.
            cls.redeal = Rules.redeal  # type: ignore[method-assign]
            if cls.observe is CardGame.observe:
                cls.observe = Rules.observe  # type: ignore[method-assign]

    def _evenhand_take_design(self) -> None:
        if not (isinstance(self.design, CardSheet) and hasattr(self, "_evenhand_hidden")):
            fix = "Give it a subclass of CardSheet as design_type, and one of Record as state."
            raise InputError(f"{self.name} is a CardGame", fix, getattr(self, "_file", None))
        self.cards, self.parts = arrays_of(self.design), tuple(self.design.names)

    def part_of(self, state: State, action: int) -> int:
        return action if 0 <= action < self.cards.count else -1

    def kind_of(self, state: State, action: int) -> int:
        return -1 - action if action < 0 else -1

    def cut_off(self, state: State, place: int) -> int:
        """If a chain of effects had to be ended: its cards, by place from 0 to 3. Otherwise -1."""
        return -1

    def _evenhand_cut_off(self, state: State) -> int:
        packed = 0
        for place in range(CUT_PARTS):
            packed |= (self.cut_off(state, place) + 1) << PART_BITS * place
        return packed

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        redeal_piles(state, self._evenhand_hidden, seat, rng)  # type: ignore[arg-type]

    def observe(self, state: State, seat: int) -> dict[str, object]:
        return seen(state, seat, card_names(self.design))  # type: ignore[arg-type]

    def say(self, state: State, action: int) -> str:
        names = card_names(self.design) if action >= 0 else self.actions
        number = action if action >= 0 else -1 - action
        return names[number] if number < len(names) else str(action)

    def announce(self, state: State, action: int, seat: int) -> str:
        """All of `say`, unless the piles do not show the move, as when a card goes face down."""
        return "" if might_be_another(self, state, action, seat) else self.say(state, action)

    def show(self, state: State) -> str:
        return "\n".join(_lines(state, card_names(self.design)))  # type: ignore[arg-type]
