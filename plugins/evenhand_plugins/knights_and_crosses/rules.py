"""The rules of Knights and Crosses."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from evenhand import (
    NOBODY,
    OVER,
    Array,
    DeckGame,
    NarratedGame,
    Noun,
    Pool,
    Record,
    SecretGame,
    Stream,
    array,
    kernel,
    param,
)
from evenhand_plugins.knights_and_crosses import art, narration, view
from evenhand_plugins.knights_and_crosses import effects as fx
from evenhand_plugins.knights_and_crosses.board import EVERY_CELL, count_of, finishing, first_of
from evenhand_plugins.knights_and_crosses.design import MAX_CARDS, MAX_DECK, MAX_EFFECTS, CardList
from evenhand_plugins.knights_and_crosses.pool import CardPool, pool_of
from evenhand_plugins.knights_and_crosses.state import (
    CHOOSING,
    DISCARD,
    PASS,
    PICK,
    PLACE,
    PLACING,
    PLAY,
    RESOLVING,
    Player,
    State,
    action_for,
    object_of,
    verb_of,
)

OPENING_HAND = 3


class Rule(Record):
    """One card's effects, in the order in which they happen."""

    steps: int
    kind = array("int8", MAX_EFFECTS)
    side = array("int8", MAX_EFFECTS)
    amount = array("int8", MAX_EFFECTS)


@kernel
class KnightsAndCrosses(SecretGame[State], DeckGame[State], NarratedGame[State]):
    """Knights and Crosses: four in a row, with cards that damage, shield, freeze and block."""

    state = State
    streams = ("deal",)
    design_type = CardList
    part_noun = Noun("card", "cards")
    colours = art.SEAT_COLOURS
    effort = 2.0
    default_bot = "evaluator"
    ladder = ("random", "evaluator")
    metrics = ("turns", "cards_played")
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {
        "part_spread": {"at_most": "50%", "enough": "45%"},
        "part_strength": {"at_least": "100%"},
        "seat_share": {"at_least": 0.48, "at_most": 0.52, "games": 200},
        "draw_rate": {"at_most": "120%", "games": 200},
        "edits": {},
    }

    first_player_draws: bool = param(False, help="whether the very first turn has a draw")
    max_turns: int = param(100, 1, 1000, "after which the game is drawn", tunable=False)
    card_set: Literal["original", "hand_balanced"] = param(
        "original", help="the sample to play when no design is named", tunable=False
    )

    deck_size: int
    decks = array("int8", 2, MAX_DECK)
    rules = array(Rule, MAX_CARDS)

    def prepare(self) -> None:
        cards = self.design.dealt
        self.parts = self.actions = [card.name for card in cards]
        self.copies = [card.copies for card in cards]
        self.deck_size = self.design.size
        for rule, card in zip(self.rules, cards, strict=False):
            rule.steps = len(card.effects)
            for step, effect in enumerate(sorted(card.effects, key=lambda effect: effect.stage)):
                rule.kind[step], rule.side[step] = effect.kind, effect.side
                rule.amount[step] = effect.amount
        longest = max(sum(effect.amount for effect in card.effects) for card in cards)
        self.max_actions = self.max_turns * (longest + 2)

    def pool(self) -> Pool:
        return pool_of(self.design)

    def pool_design(self) -> CardPool:
        design = self.design
        return design if isinstance(design, CardPool) else CardPool(design.cards, design.table)

    def bring(self, decks: Sequence[Sequence[int]]) -> None:
        self.decks[:, : self.deck_size] = decks

    def default_study(self) -> dict[str, Any]:
        """The loop that its author did by hand: evolve, measure, edit and repeat."""
        aims = self.default_objectives | {"edits": {"at_most": 20}}
        # What edits of one step can reach, and a few evolved bots confirm.
        modest = {
            "part_spread": {"at_most": "70%", "enough": "50%"},
            "part_strength": {"at_least": "50%"},
            "seat_share": {"at_least": 0.47, "at_most": 0.53, "games": 200},
        }
        return {
            "objectives": aims,
            "drafted": {"objectives": aims | modest},
            "evolve": {"ladder": True},
            "games": 40,
            "optimizer": {"evaluations": 30_000},
            "fresh_games": 2000,
            "final_games": 5000,
        }

    def setup(self, state: State, chance: Any) -> None:
        state.winner, state.card = NOBODY, NOBODY
        for seat in range(2):
            player = state.players[seat]
            player.in_deck = self.deck_size
            for place in range(self.deck_size):
                player.deck[place] = self.decks[seat, place]
            chance.deal.shuffle(player.deck[: self.deck_size])
            player.draw(OPENING_HAND + (seat == 0 and self.first_player_draws))
        state.targets = EVERY_CELL

    def turn(self, state: State) -> int:
        return state.mover

    def steps_of(self, player: Player, card: int) -> int:
        return 0 if player.blanked >> card & 1 else self.rules[card].steps

    def discarding(self, state: State) -> bool:
        return state.phase == RESOLVING and self.rules[state.card].kind[state.step] == fx.DISCARD

    def legal(self, state: State, moves: Any) -> None:
        player, discarding = state.players[state.mover], self.discarding(state)
        if state.phase == CHOOSING or discarding:
            for place in range(player.in_hand):
                if place == 0 or player.hand[place] != player.hand[place - 1]:
                    moves.append(
                        action_for(DISCARD if discarding else PLAY, int(player.hand[place]))
                    )
        cells = state.targets
        if not cells and not discarding:
            moves.append(action_for(PASS, 0))
        while cells:
            moves.append(action_for(PICK if state.phase == RESOLVING else PLACE, first_of(cells)))
            cells &= cells - 1

    def apply(self, state: State, action: int, chance: Any) -> None:
        verb, thing = verb_of(action), object_of(action)
        if verb == PLACE:
            if finishing(int(state.board.pieces[state.mover])) >> thing & 1:
                state.winner = state.mover
            state.board.pieces[state.mover] |= 1 << thing
        elif verb != PASS:
            self.resolve(state, verb, thing)
            if state.phase == RESOLVING or state.targets:
                return
        self.end_turn(state)

    def resolve(self, state: State, verb: int, thing: int) -> None:
        """Play a card, or make one of its discards or picks; then go on to the next choice."""
        player = state.players[state.mover]
        if verb == PLAY:
            player.give_up(thing)
            state.card, state.step, state.picks_left, state.ends_turn = thing, -1, 0, False
            state.cards_played += 1
        else:
            if verb == DISCARD:
                player.give_up(thing)
            else:
                state.board.strike(
                    int(self.rules[state.card].kind[state.step]), 1 << thing, state.mover
                )
            state.picks_left -= 1
        rule, steps = self.rules[state.card], self.steps_of(player, state.card)
        while True:
            if state.picks_left:
                kind = int(rule.kind[state.step])
                state.targets = state.board.targets(kind, int(rule.side[state.step]), state.mover)
                if state.targets or (kind == fx.DISCARD and player.in_hand):
                    state.phase = RESOLVING
                    return
            # What has no target, or cannot be paid, is waived.
            state.step, state.picks_left = state.step + 1, 0
            if state.step >= steps:
                break
            if rule.kind[state.step] >= fx.DISCARD:
                state.picks_left = int(rule.amount[state.step])
            else:
                self.at_once(state, int(rule.kind[state.step]), int(rule.amount[state.step]))
        state.phase, state.targets = PLACING, 0 if state.ends_turn else state.board.free()

    def at_once(self, state: State, kind: int, amount: int) -> None:
        seat, board = state.mover, state.board
        if kind == fx.DRAW or kind == fx.OPPONENT_DRAWS:
            state.players[seat if kind == fx.DRAW else 1 - seat].draw(amount)
        elif kind == fx.RETURN_IF_BEHIND:
            if count_of(int(board.pieces[seat])) < count_of(int(board.pieces[1 - seat])):
                state.players[seat].take(state.card)
        elif kind == fx.END_TURN:
            state.ends_turn = True
        else:
            board.strike(kind, board.targets(kind, fx.EITHER, seat), seat)

    def end_turn(self, state: State) -> None:
        state.turns += 1
        if state.winner != NOBODY or state.turns == self.max_turns or self.deadlocked(state):
            state.mover, state.targets = OVER, 0
            return
        state.board.count_down()
        state.mover, state.phase, state.targets = 1 - state.mover, CHOOSING, state.board.free()
        state.players[state.mover].draw(1)

    def deadlocked(self, state: State) -> bool:
        """Whether the board is full, and no card that is left to either side could change it."""
        if state.board.occupied() != EVERY_CELL:
            return False
        for seat in range(2):
            player = state.players[seat]
            for index in range(player.in_hand + player.in_deck):
                depth = index - player.in_hand
                card = int(player.hand[index] if depth < 0 else player.deck[depth])
                rule = self.rules[card]
                for step in range(self.steps_of(player, card)):
                    if state.board.targets(int(rule.kind[step]), int(rule.side[step]), seat):
                        return False
        return True

    def score(self, state: State, seat: int) -> float:
        return float(state.winner == seat)

    def evaluate(self, state: State, seat: int) -> float:
        """The lead in pieces."""
        pieces = state.board.pieces
        return float(count_of(int(pieces[seat])) - count_of(int(pieces[1 - seat])))

    def measure(self, state: State, out: Array) -> None:
        out[0], out[1] = state.turns, state.cards_played

    def kind_of(self, state: State, action: int) -> int:
        return object_of(action) if verb_of(action) == PLAY else -1

    def set_part(self, state: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        """A card that is denied stays in the deck as a blank, so the deal does not change."""
        if not held:
            state.players[seat].blanked |= 1 << part

    def secret(self, state: State, action: int, seat: int) -> bool:
        """Only the cards are hidden: every move is made in the open."""
        return False

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        """Shuffle both decks, the other's with their hand. Played and discarded cards are seen."""
        for holder in range(2):
            player = state.players[holder]
            hidden = 0 if holder == seat else player.in_hand
            for _ in range(hidden):
                player.deck[player.in_deck] = player.hand[0]
                player.in_deck += 1
                player.give_up(int(player.hand[0]))
            deck = player.deck[: player.in_deck]
            for last in range(1, len(deck)):  # sorted first, by insertion: it compiles quickest
                place = last
                while place and deck[place - 1] > deck[place]:
                    deck[place - 1], deck[place] = deck[place], deck[place - 1]
                    place -= 1
            rng.shuffle(deck)
            player.draw(hidden)

    observe = view.observe
    say = view.say
    show = view.show
    when = view.when
    draw = view.draw
    outcome = narration.outcome
    guide = narration.guide
