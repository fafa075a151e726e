"""The turns of a deck-builder: playing a hand, buying, and how it ends."""

from typing import Any, Literal

from evenhand import (
    NOBODY,
    OVER,
    Array,
    InputError,
    Moves,
    Picture,
    RankedGame,
    Stream,
    array,
    kernel,
    param,
    unknown,
)
from evenhand_plugins.card_frames.agenda import (
    END_TURN,
    PLAY,
    STOP,
    TAKE,
    USE,
    action_for,
    parts_of,
)
from evenhand_plugins.card_frames.builder import narration, view
from evenhand_plugins.card_frames.builder.appraisal import yield_of, yields_of
from evenhand_plugins.card_frames.builder.design import ACTION, ATTACKING, BuilderSheet
from evenhand_plugins.card_frames.builder.hand import LAST, MONEY, NEVER, Hand, money_of, order_of
from evenhand_plugins.card_frames.builder.points import Points
from evenhand_plugins.card_frames.builder.state import (
    ACTING,
    BUYING,
    ENDING,
    FINISHED,
    MOST_OFFERS,
    MOST_OWNED,
    MOST_SUPPLY,
    PLAYING,
    State,
)
from evenhand_plugins.card_frames.frame import MOST
from evenhand_plugins.card_frames.program import MOST_CARDS, MOST_STEPS, NONE
from evenhand_plugins.card_frames.text import meaning as m

USUAL_PILES = 3


@kernel
class DeckBuilder(Hand, Points, RankedGame[State]):
    """A deck-building game, from a sheet with its cards' text."""

    state, design_type = State, BuilderSheet
    streams, actions = ("market", "decks", "luck"), ("end turn", "play an Action", "buy", "trash")
    default_bot, ladder = "buyer", ("random", "buyer")
    usual_length, effort = 90, 4.0

    win: Literal["auto", "life", "points"] = param(
        "auto", help="life or points; auto is life if any card deals damage", tunable=False
    )
    market: Literal["row", "piles"] = param("row", help="row or piles", tunable=False)
    row_size: int = param(5, 1, 12, "the cards in the market row", tunable=False)
    piles: int = param(
        10, 1, MOST_OFFERS, "drawn for each game, beside the Always ones", tunable=False
    )
    hand_size: int = param(5, 1, 15, "the cards drawn for each turn", tunable=False)
    fewer_first: int = param(0, 0, 4, "how many cards fewer the first player starts with")
    second_life: int = param(0, 0, 15, "the extra life of each player but the first")
    actions_a_turn: int = param(
        1, 0, 99, "the cards of the type Action that may be played", tunable=False
    )
    buys_a_turn: int = param(
        0, 0, 99, "0 is 1 if a card gives more, and else any number", tunable=False
    )
    last_pile: str = param("", help="by points: the card whose empty pile ends the game")
    empty_piles: int = param(USUAL_PILES, 1, 99, "by points: so many end it too", tunable=False)
    points_to_win: int = param(
        0, 0, 9999, "by points: so many end it too; 0 for none", tunable=False
    )
    max_rounds: int = param(50, 1, 500, "after which the leader wins", tunable=False)

    has_row: bool
    buys: int
    last_card: int
    cards_in_all: int
    for_sale, starting = array("int16", MOST_CARDS), array("int16", MOST_CARDS)
    is_basic, is_action = array("bool", MOST_CARDS), array("bool", MOST_CARDS)
    yields, appeal = array("float64", MOST_CARDS, 4), array("float32", MOST_STEPS)
    """For bots: of each card, and of each option."""

    def prepare(self) -> None:
        design: BuilderSheet = self.design
        self._compiled, meanings = design.compiled(), design.meanings()
        self.program, self.cards_in_all = self._compiled.program, len(meanings)
        effects = [effect for card in range(len(design.names)) for effect in design.effects(card)]
        gains = {effect.thing for effect in effects if effect.verb == m.GAIN}
        hurts = m.ATTACK in gains or any(effect.verb == m.DAMAGE for effect in effects)
        self.by_life = hurts if self.win == "auto" else self.win == "life"
        self.buys = self.buys_a_turn or (1 if m.BUYS in gains else MOST)
        self.has_row, self.faction[:] = self.market == "row", NONE
        for card, meaning in enumerate(meanings):
            self.order[card], self.money[card] = order_of(meaning), money_of(meaning)
            self.yields[card] = yields_of(meaning)
            self._take_points(card, meaning)
        for at, branch in self._compiled.options.items():
            self.appeal[at] = sum(yield_of(effect).sum() for effect in branch)
        self._take_cards(design)
        self._check_market(design)

    def _take_cards(self, design: BuilderSheet) -> None:
        for card in range(len(design.names)):
            self.is_basic[card], types = design.is_basic(card), design.types(card)
            self.is_action[card], self.is_attack[card] = ACTION in types, ATTACKING in types
            as_pile = self.is_basic[card] or not self.has_row
            self.for_sale[card] = design.supply(card, self.players, as_pile)
            self.starting[card] = design.entries("start")[card]
            if design.faction_of(card):
                self.faction[card] = self.cards.faction[card]
                self.order[card] = self.order[card] or LAST
        self.order[(self.money > 0) & (self.faction == NONE) & (self.order == LAST)] = MONEY
        self.order[self.is_action] = NEVER
        if not self.starting.any():
            cards = self.cards
            second, count = (cards.dagger, 2) if self.by_life else (cards.acre, 3)
            self.starting[cards.penny], self.starting[second] = 10 - count, count

    def _check_market(self, design: BuilderSheet) -> None:
        names = {name.casefold(): card for card, name in enumerate(design.names)}
        if self.last_pile and self.last_pile.casefold() not in names:
            raise unknown("last_pile", self.last_pile, design.names)
        self.last_card = names.get(self.last_pile.casefold(), NONE)
        if self.last_card != NONE:
            self.is_basic[self.last_card] = True
            if not self.for_sale[self.last_card]:
                raise InputError(f"{self.last_pile} is not for sale", "Give it Copies.")
        row = int(self.for_sale[~self.is_basic].sum()) * self.has_row
        for count, most, what in (
            (int(self.starting.sum()), MOST_OWNED // 2, "cards in the starting deck"),
            (int(self.is_basic.sum()), MOST_OFFERS, "cards that are always for sale"),
            (row, MOST_SUPPLY, "cards for the market row"),
        ):
            if count > most:
                raise InputError(f"there are {count:,} {what}", f"Keep to {most:,}.")

    def open_market(self, s: State, rng: Stream) -> None:
        for card in range(self.cards.count):
            if self.for_sale[card] and self.is_basic[card]:
                s.market.add(card)
            elif self.for_sale[card]:
                s.supply.add(card, int(self.for_sale[card]) if self.has_row else 1)
        s.supply.shuffle(rng)
        if not self.has_row:
            s.supply.deal(s.market, self.piles)
            while s.supply.size:
                s.supply.take()
        for card in s.market.cards():
            s.left[card] = self.for_sale[card]
        s.supply.deal(s.market, self.row_size)

    def setup(self, s: State, chance: Any) -> None:
        self.open_market(s, chance.market)
        for seat in range(self.players):
            s.has[seat, m.LIFE] = self.life + (self.second_life if seat else 0)
            s.discards[seat].stock(self.starting[: self.cards_in_all])
            s.owned[seat] = s.discards[seat].size
            self.draw_cards(s, seat, self.hand_size - (0 if seat else self.fewer_first), chance)
        self.start_turn(s)
        self.go_on(s, chance)

    def start_turn(self, s: State) -> None:
        s.phase, s.steps, s.turns = ACTING, 0, s.turns + 1
        s.turns_taken[s.mover] += 1
        s.has[s.mover, m.ACTIONS], s.has[s.mover, m.BUYS] = self.actions_a_turn, self.buys

    def end_turn(self, s: State, chance: Any) -> None:
        seat = s.mover
        s.hand[seat].empty_into(s.discards[seat])
        s.in_play.empty_into(s.discards[seat])
        while s.lonely.size:
            s.lonely.take()
        for resource in (m.COINS, m.ATTACK, m.ACTIONS, m.BUYS):
            s.has[seat, resource] = 0
        self.draw_cards(s, seat, self.hand_size, chance)
        if self.is_decided(s) or self.has_run_out(s) or s.turns >= self.max_rounds * self.players:
            s.phase = FINISHED
        else:
            s.mover = self.next_seat(s, seat)
            self.start_turn(s)

    def is_decided(self, s: State) -> bool:
        standing = 0
        for seat in range(self.players):
            standing += 0 if self.is_out(s, seat) else 1
        return standing < 2

    def has_run_out(self, s: State) -> bool:
        """Whether a game for points is over, at the end of a turn."""
        if self.by_life:
            return False
        if self.last_card != NONE and not s.left[self.last_card]:
            return True
        if self.points_to_win and self.score(s, s.mover) >= self.points_to_win:
            return True
        return s.empty_piles >= self.empty_piles or not s.market.size

    def may_act(self, s: State) -> bool:
        return s.has[s.mover, m.ACTIONS] > 0 and s.hand[s.mover].count(self.is_action, True) > 0

    def may_scrap(self, s: State) -> bool:
        if self.program.triggers >> m.SCRAPPED & 1:
            for card in s.in_play.cards():
                if self.program.first[card, m.SCRAPPED]:
                    return True
        return False

    def stop_buying(self, s: State) -> None:
        s.phase = ENDING
        if self.program.triggers >> m.TURN_ENDS & 1:
            for card in s.in_play.cards():
                self.set_off(s, m.TURN_ENDS, s.mover, int(card), NONE)

    def go_on(self, s: State, chance: Any) -> None:
        """Until somebody has a choice."""
        while s.phase != FINISHED and self.resolve(s, chance):
            if s.phase == ENDING or self.is_cut_off(s) or self.is_out(s, s.mover):
                self.end_turn(s, chance)
            elif s.phase == ACTING:
                if self.may_act(s) and not self.is_decided(s):
                    return
                s.phase = PLAYING
            elif not self.play_next(s):
                s.phase = FINISHED if self.is_decided(s) else BUYING
                if s.phase == FINISHED or s.has[s.mover, m.BUYS] or self.may_scrap(s):
                    return
                self.stop_buying(s)

    def turn(self, s: State) -> int:
        if s.phase == FINISHED:
            return OVER
        return s.chooser if s.task.at else s.mover

    def legal(self, s: State, moves: Moves) -> None:
        if s.task.at:
            self.list_answers(s, moves)
        elif s.phase == ACTING:
            moves.append(action_for(STOP, 0, 0))
            hand = s.hand[s.mover]
            for place in range(hand.size):
                if self.is_action[hand.items[place]] and hand.place_of(hand.items[place]) == place:
                    moves.append(action_for(PLAY, hand.items[place], 0))
        else:
            self.list_buys(s, moves)

    def list_buys(self, s: State, moves: Moves) -> None:
        moves.append(action_for(END_TURN, 0, 0))
        for place in range(
            s.market.size if s.has[s.mover, m.BUYS] and self.has_room(s, s.mover) else 0
        ):
            card = int(s.market.items[place])
            is_affordable = self.cards.cost[card] <= s.has[s.mover, m.COINS]
            if is_affordable and (s.left[card] or s.market.place_of(card) == place):
                moves.append(action_for(TAKE, card, 0))
        for place in range(s.in_play.size if self.program.triggers >> m.SCRAPPED & 1 else 0):
            card = int(s.in_play.items[place])
            if self.program.first[card, m.SCRAPPED] and s.in_play.place_of(card) == place:
                moves.append(action_for(USE, card, 0))

    def receive(self, s: State, seat: int, card: int) -> None:
        s.discards[seat].add(card)
        s.owned[seat] += 1

    def apply(self, s: State, action: int, chance: Any) -> None:
        verb, card, _ = parts_of(action)
        seat = s.mover
        if s.task.at:
            self.answer(s, action)
        elif verb == PLAY:
            s.has[seat, m.ACTIONS] -= 1
            s.hand[seat].remove(card)
            self.put_in_play(s, card)
        elif verb == TAKE:
            s.has[seat, m.COINS] -= self.cards.cost[card]
            s.has[seat, m.BUYS] -= 1
            self.take_from_market(s, card)
            self.receive(s, seat, card)
            self.set_off(s, m.BOUGHT, seat, card, NONE)
        elif verb == USE:
            self.leave_play(s, card)
            s.owned[seat] -= 1
            self.set_off(s, m.SCRAPPED, seat, card, NONE)
        elif verb == STOP:
            s.phase = PLAYING
        else:
            self.stop_buying(s)
        self.go_on(s, chance)

    def place(self, s: State, seat: int) -> float:
        """On level points, fewer turns win. Of those who are out, the last to go is best."""
        if self.is_out(s, seat):
            return 1 / (1 + int(s.turns_taken[seat]))
        return -self.score(s, seat) + (0.0 if self.by_life else int(s.turns_taken[seat]) / 1024)

    def measure(self, s: State, out: Array) -> None:
        out[0] = s.turns

    def part_of(self, s: State, action: int) -> int:
        verb, card, _ = parts_of(action)
        return card if verb == TAKE else NONE

    def set_part(self, s: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        if held and self.has_room(s, seat):
            self.receive(s, seat, part)

    def say(self, s: State, action: int) -> str:
        return view.say(self, s, action)

    outcome = narration.outcome
    guide = narration.guide

    def show(self, s: State) -> str:
        return view.show(self, s)

    def when(self, s: State) -> dict[str, int | str]:
        return {"round": int(s.turns_taken.max())}

    def draw(self, s: State, seat: int = NOBODY, picked: tuple[int, ...] = ()) -> Picture:
        return view.draw(self, s, seat)
