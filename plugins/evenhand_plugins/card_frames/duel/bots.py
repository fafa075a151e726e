"""A quick player for any duel."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from evenhand import OVER, InputError, SearchBot, array, kernel, param, read_text
from evenhand_plugins.card_frames.agenda import END_TURN, parts_of
from evenhand_plugins.card_frames.duel.rules import CardDuel
from evenhand_plugins.card_frames.duel.state import DRAFTING, State
from evenhand_plugins.card_frames.program import MOST_CARDS
from evenhand_plugins.card_frames.text import meaning as m

WIN, WINNING = 1e6, 500.0
MOST_ANSWERS, MOST_QUESTIONS = 32, 12
NOW, TRIED, ANSWERED = range(3)


@kernel
class Duellist(SearchBot):
    """Takes whichever action leaves the best position, until none improves it."""

    _evenhand_gives_way = True
    game, levels, short_loops = "card_duel", 3, True

    life: float = param(0.8, 0.1, 3, "the worth of life, beside that of a creature's health")
    card: float = param(2.0, 0.1, 6, "the worth of a card in hand")
    draft: Literal["random", "stats"] = param("random", help="stats: the most for their cost")
    prices: Path | None = param(None, help="a summary.json; it then drafts the best bargains")

    liking = array("float32", MOST_CARDS)
    answers = array("int64", MOST_ANSWERS, zeroed=False)

    def prepare(self, game: CardDuel) -> None:
        cards, count = game.cards, game.cards.count
        if self.draft == "stats":
            stats = (cards.attack + cards.health) * ~game.is_spell
            self.liking[:count] = stats[:count] / cards.cost[:count].clip(1)
        if not self.prices:
            return
        try:
            prices = json.loads(read_text(self.prices)[0])["prices"]
            gaps = {name: each["fair"]["mean"] - each["price"] for name, each in prices.items()}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                "has no prices", "Name a playtest's summary.json.", self.prices
            ) from None
        self.liking[:count] = [gaps.get(name, 0) for name in game.parts]

    def effort(self, length: float) -> float:
        return 12.0

    def threat(self, game: CardDuel, s: State, seat: int, now: bool) -> int:
        """The damage that a seat's creatures can deal to the other player, now or next turn."""
        found = 0
        for lane in range(game.lanes):
            if not game.is_guarded(s, 1 - seat, lane):
                for slot in range(lane * game.lane_size, (lane + 1) * game.lane_size):
                    ready = game.may_attack(s, seat, slot) and game.may_hit_face(s, seat, slot)
                    found += int(s.attack[seat, slot]) if ready or not now else 0
        return found

    def merit(self, game: CardDuel, s: State) -> float:
        seat, rival = self.seat, 1 - self.seat
        if game.is_over(s):
            return WIN if s.has[seat, m.LIFE] > 0 else -WIN
        found = game.strength(s, seat, self.life, self.card)
        found -= game.strength(s, rival, self.life, self.card)
        if s.mover == seat and self.threat(game, s, seat, True) >= s.has[rival, m.LIFE]:
            return found + WINNING
        return found - (20.0 if self.threat(game, s, rival, False) >= s.has[seat, m.LIFE] else 0.0)

    def prospect(self, game: CardDuel, s: State) -> float:
        """If its turn goes on. A boost for this turn counts only until its creature attacks."""
        unspent = 0
        for slot in range(game.slots):
            if s.boost[self.seat, slot] > 0 and game.may_attack(s, self.seat, slot):
                unspent += s.boost[self.seat, slot]
        return self.merit(game, s) + (self.life * unspent if s.mover == self.seat else 0.0)

    def answer_best(self, game: CardDuel) -> None:
        """In the trial, whoever is asked gives the answer that looks best for them at once."""
        options = self.options(game, TRIED)
        count, sign = min(len(options), MOST_ANSWERS), 1.0
        for number in range(count):
            self.answers[number] = options[number]
        if game.turn(self.trials[TRIED]) != self.seat:
            sign = -1.0
        best, highest = 0, -2 * WIN
        for number in range(count):
            self.branch(game, TRIED, self.answers[number])
            merit = sign * self.prospect(game, self.trials[ANSWERED])
            if merit > highest:
                best, highest = number, merit
        self.advance(game, TRIED, self.answers[best])

    def merit_of(self, game: CardDuel, action: int) -> float:
        self.branch(game, NOW, action)
        for _ in range(MOST_QUESTIONS):
            if not self.trials[TRIED].task.at or game.turn(self.trials[TRIED]) == OVER:
                break
            self.answer_best(game)
        return self.prospect(game, self.trials[TRIED])

    def choose(self, game: CardDuel, s: State, moves: Sequence[int]) -> int:
        if len(moves) == 1:
            return moves[0]
        best, highest = moves[0], -2 * WIN
        if s.phase != DRAFTING:
            self.imagine(game, s)
        for move in moves:
            verb, card, _ = parts_of(move)
            if s.phase == DRAFTING:
                merit = self.liking[card] + 1e-3 * self.rng.uniform()
            elif verb == END_TURN:
                merit = self.merit(game, s) - 1e-6
            else:
                merit = self.merit_of(game, move)
            if merit > highest:
                best, highest = move, merit
        return best
