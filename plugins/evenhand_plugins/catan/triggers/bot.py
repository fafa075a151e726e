"""The bot `triggers`: it asks a student's triggers, phase by phase, and checks every answer."""

import random
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np

from evenhand import NOBODY, RememberingBot, param
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import state as steps
from evenhand_plugins.catan.rules.board import HEXES
from evenhand_plugins.catan.rules.bundles import KINDS, covers, dealt, size
from evenhand_plugins.catan.rules.cards import ROADS_FREE, card_in
from evenhand_plugins.catan.rules.game import Catan
from evenhand_plugins.catan.rules.state import CARDS, FULL_BANK, State
from evenhand_plugins.catan.rules.trading import is_sound, open_offer
from evenhand_plugins.catan.triggers import answers
from evenhand_plugins.catan.triggers.answers import Illegal, unexpected, whole
from evenhand_plugins.catan.triggers.interface import TriggerBot
from evenhand_plugins.catan.triggers.remembering import Remembering, Result
from evenhand_plugins.catan.triggers.scripts import Script
from evenhand_plugins.catan.triggers.terms import Card, Offer, Robbery, materials
from evenhand_plugins.catan.triggers.view import View
from evenhand_plugins.catan.view.words import listed

START, COMMERCE, BUILD, END = range(4)
Student = TypeVar("Student")
_is_sound = lru_cache(65536)(is_sound)


@lru_cache(256)
def _script(bot: type["Triggers"], path: Path, edited: tuple[int, int]) -> Script:
    return Script(path, bot.provided)


class Triggers(RememberingBot):
    """Runs a Python file that fills in the paper's eleven triggers."""

    game = "catan"
    hosts = True
    base: ClassVar[type] = TriggerBot
    provided: ClassVar[dict[str, dict[str, Any]]] = {}
    """Modules that the file may import, beside the usual ones."""

    file: Path = param("../samples/starter_bot.py", help="by default, the starter bot")
    time_limit: float | None = param(
        1.0, 0, 86_400, "CPU seconds for each call of a trigger; 0 for none", tunable=False
    )

    _student: Any = None
    _view: Any = None
    _turn, _phase = 0, START
    _roads: Sequence[int] = ()

    @classmethod
    def runs(cls, source: str) -> bool:
        if re.search(r"(?m)^class\s+\w+\s*\([^)]*\bTriggerBot\b", source):
            return True
        if re.search(r"(?m)^class\s+\w+\s*\([^)]*(Agent|Interface)\s*,\s*Remembering", source):
            return False  # a PyCatan agent, which imports only that from here
        return bool("catan.triggers" in source and re.search(r"(?m)^\s+def on_", source))

    def effort(self, length: float) -> float:
        return 8.0

    def script(self) -> Script:
        status = self.file.stat()
        kind: type = type(self)
        return _script(kind, self.file, (status.st_mtime_ns, status.st_size))

    def prepare(self, game: Catan) -> None:
        self.script().subclass_of(self.base)

    def sources(self) -> list[Path]:
        return self.script().sources()

    def enter(self, view: View) -> Any:
        """The student's bot for a new game, or None if making it failed."""
        cls = self.script().subclass_of(self.base)
        student = cls.__new__(cls)
        student.view, student.rng = view, random.Random(self.rng.below(2**31))
        return self.initialised(student)

    def initialised(self, student: Student, *arguments: object) -> Student | None:
        if isinstance(student, Remembering):
            student.remembered = self.remembered
        failed = self.attempt(type(student).__init__, student, *arguments, otherwise=False) is False
        return None if failed else student

    def ask(self, trigger: str, *arguments: Any) -> Any:
        return self.attempt(getattr(self._student, trigger), *arguments)

    def choose(self, game: Catan, state: State, moves: Sequence[int]) -> int:
        self._game, self._state, self._moves = game, state, moves
        if self._view is None:
            random.seed(
                self.rng.below(2**31)
            )  # so that a bot that uses the global ones repeats too
            np.random.seed(self.rng.below(2**31))
            self._view = View(game, state, self.seat)
            self._student = self.enter(self._view)
        self._view._state = state
        action = None if self._student is None else self.decide(state)
        return int(game.neutral(state, moves, self.rng)) if action is None else action

    def end(self, game: Catan, state: State) -> None:
        if isinstance(self._student, Remembering):
            self._state = self._view._state = state
            winner = None if state.winner == NOBODY else int(state.winner)
            points = tuple(int(state.points(seat)) for seat in range(game.players))
            self.ask("on_game_end", Result(winner == self.seat, winner, points))

    def decide(self, state: State) -> int | None:
        step = state.step
        if step not in _EARLIEST:
            return self.or_neutral(getattr(self, _DECIDERS[step]))
        if self._turn != (turn := state.turns):
            self._turn, self._phase = turn, START
        self._phase = max(self._phase, _EARLIEST[step])
        last = START if step == steps.ROLLING else END
        while self._phase <= last:
            phase = self._phase
            action = self.or_neutral(getattr(self, _PHASES[phase]))
            if action is None or phase in (START, END):
                self._phase += 1
            if action is not None:
                return action
        return None

    def or_neutral(self, decider: Callable[[], int | None]) -> int | None:
        try:
            return decider()
        except Illegal as illegal:
            self.foul(str(illegal))
            return None

    def checked(self, action: int) -> int:
        if action not in self._moves and not self._allows(action):
            raise answers.refusal(self._state, action)
        return action

    def _allows(self, action: int) -> bool:
        if act.kind_in(action) == act.OFFER:  # most decisions; the caller knows that one is due
            hand = self._state.players[self.seat].hand
            return covers(hand, act.given_in(action)) and _is_sound(FULL_BANK, action)
        return self._game.allows(self._state, action, ())

    def before_dice(self) -> int | None:
        return self.play(self.ask("on_turn_start"))

    def after_building(self) -> int | None:
        return self.play(self.ask("on_turn_end"))

    def trade(self) -> int | None:
        answer = self.ask("on_commerce_phase")
        if answer is None or isinstance(answer, Card):
            return self.play(answer)
        if isinstance(answer, Offer) and not self._game.may_offer(self._state):
            return None
        return self.checked(answers.trade_for(answer, self._state.players[self.seat].rates))

    def build(self) -> int | None:
        answer = self.ask("on_build_phase")
        if answer is None or isinstance(answer, Card):
            return self.play(answer)
        return self.checked(answers.purchase_for(answer))

    def play(self, card: Any) -> int | None:
        if card is None or card is Card.VICTORY_POINT:
            return None
        if not isinstance(card, Card):
            raise unexpected(card, "a card or None")
        plays = [move for move in self._moves if card_in(move) == card.value]
        if not plays:
            raise Illegal(f"it has no {CARDS[card.value]} card that it may play now")
        self._roads = ()
        details = {Card.MONOPOLY: self.monopoly, Card.YEAR_OF_PLENTY: self.plenty}
        action = self.or_neutral(details[card]) if card in details else None
        return int(self.rng.choice(plays)) if action is None else action

    def monopoly(self) -> int | None:
        if (resource := self.ask("on_monopoly_card_use")) is None:
            return None
        return act.action_for(act.PLAY_MONOPOLY, whole(resource, KINDS, "a resource"))

    def plenty(self) -> int | None:
        if (wanted := self.ask("on_year_of_plenty_card_use")) is None:
            return None
        return self.checked(act.action_for(act.PLAY_YEAR_OF_PLENTY, answers.cards_in(wanted)))

    def first_settlement(self) -> int | None:
        self._roads = ()
        if (road := self.ask("on_game_start")) is None:
            return None
        edge = answers.road_for(road)
        action = self.checked(act.action_for(act.SETTLEMENT, int(road.start)))
        self._roads = [edge]
        return action

    def next_road(self) -> int | None:
        """One of those that the trigger named, in whichever order they can be built."""
        named, self._roads = self._roads, ()
        if not named:
            return None
        road = self.checked(next((road for road in named if road in self._moves), named[0]))
        self._roads = [other for other in named if other != road]
        return road

    def free_road(self) -> int | None:
        if self._state.free_roads == ROADS_FREE:
            roads = self.ask("on_road_building_card_use")
            if not isinstance(roads, tuple | list | None):
                raise unexpected(roads, "two roads")
            self._roads = [answers.road_for(road) for road in (roads or ())[:ROADS_FREE]]
        return self.next_road()

    def discard(self) -> int:
        player = self._state.players[self.seat]

        def chosen() -> int | None:
            if (answer := self.ask("on_having_more_than_7_materials", player.owes)) is None:
                return None
            if size(cards := answers.cards_in(answer)) != player.owes or not covers(
                player.hand, cards
            ):
                raise Illegal(
                    f"it owed {player.owes} of {listed(player.hand)}, and gave {listed(cards)}"
                )
            return cards

        cards = self.or_neutral(chosen) or dealt(player.hand, player.owes, self.rng)
        return act.action_for(act.DISCARD, cards)

    def rob(self) -> int | None:
        if (robbery := self.ask("on_moving_thief")) is None:
            return None
        if not isinstance(robbery, Robbery):
            raise unexpected(robbery, "a Robbery")
        tile = whole(robbery.hex, HEXES, "a hex")
        thefts = [move for move in self._moves if act.hex_in(move) == tile]
        if not thefts:
            raise Illegal(f"the robber must leave hex {tile}")
        # Naming a player who cannot be robbed there, as for want of cards, is no fault.
        named = [move for move in thefts if act.victim_in(move) == robbery.victim]
        return int(self.rng.choice(named or thefts))

    def answer(self) -> int | None:
        state, offer = self._state, open_offer(self._state)
        first = state.step == steps.ANSWERING
        terms = Offer(materials(act.given_in(offer)), materials(act.asked_in(offer)))
        reply = self.ask("on_trade_offer", terms, state.active if first else state.asked)
        if isinstance(reply, Offer):
            return self.checked(answers.trade_for(reply, 0)) if first else None
        if not isinstance(reply, int | np.bool_ | None):
            raise unexpected(reply, "True, False or an offer")
        return act.ACCEPT if reply and act.ACCEPT in self._moves else None


_PHASES = ("before_dice", "trade", "build", "after_building")
_EARLIEST = {steps.ROLLING: START, steps.TRADING: COMMERCE, steps.BUILDING: BUILD}
_DECIDERS = {
    steps.PLACING_SETTLEMENT: "first_settlement",
    steps.PLACING_ROAD: "next_road",
    steps.FREE_ROADS: "free_road",
    steps.DISCARDING: "discard",
    steps.ROBBING: "rob",
    steps.ANSWERING: "answer",
    steps.ANSWERING_COUNTER: "answer",
}
