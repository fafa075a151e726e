"""The turns of a duel: drafting, playing cards and attacking."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from evenhand import (
    NOBODY,
    OVER,
    Array,
    DeckGame,
    InputError,
    Picture,
    Pool,
    Stream,
    array,
    kernel,
    param,
)
from evenhand_plugins.card_frames.agenda import (
    END_TURN,
    PLAY,
    TAKE,
    TARGET,
    USE,
    parts_of,
)
from evenhand_plugins.card_frames.duel import narration, view
from evenhand_plugins.card_frames.duel.appraisal import Appraisal
from evenhand_plugins.card_frames.duel.design import SPELL, TOKEN, DuelSheet
from evenhand_plugins.card_frames.duel.moves import Listing
from evenhand_plugins.card_frames.duel.state import (
    ENDING,
    FACE,
    FIGHTING,
    GIFT,
    MOST_DECK,
    MOST_HAND,
    MOST_OFFERED,
    SLOTS,
    State,
    target_at,
)
from evenhand_plugins.card_frames.program import MOST_CARDS, NONE
from evenhand_plugins.card_frames.text import meaning as m

DRAFTED_FROM = 60


@kernel
class CardDuel(Listing, Appraisal, DeckGame[State]):
    """A duel of creatures and spells, from a sheet with their text."""

    state, design_type = State, DuelSheet
    streams, actions = ("deal", "luck"), ("end turn", "play a card", "draft", "attack")
    default_bot, ladder = "duellist", ("random", "duellist")
    usual_length, effort = 150, 1.5

    decks: Literal["draft", "random", "copies"] = param(
        "draft", help="draft, random, or copies: the column Copies", tunable=False
    )
    deck_size: int = param(30, 5, MOST_DECK, "unless decks is copies", tunable=False)
    draft_choices: int = param(3, 2, MOST_OFFERED, "the cards to pick from", tunable=False)
    most_copies: int = param(2, 1, MOST_DECK, "of a card, in a deck that is built", tunable=False)
    first_hand: int = param(4, 0, MOST_HAND, "the cards dealt to each player", tunable=False)
    second_cards: int = param(1, 0, 4, "the second player's extra cards")
    second_mana: int = param(1, 0, 3, "their extra mana, until a turn when they spend it all")
    most_mana: int = param(10, 1, 99, "mana grows by 1 a round, up to this", tunable=False)
    max_rounds: int = param(50, 1, 200, "after which decks count as empty", tunable=False)

    drafts: bool
    deals_at_random: bool
    playable: int
    playables = array("int16", MOST_CARDS)
    brought = array("int16", 2, MOST_DECK)
    brought_size = array("int16", 2)

    def prepare(self) -> None:
        design: DuelSheet = self.design
        self._compiled, self.slots = design.compiled(), self.lanes * self.lane_size
        self.program = self._compiled.program
        if self.slots > SLOTS:
            raise InputError(f"{self.slots} creatures do not fit", f"Allow {SLOTS} in all lanes.")
        kinds = np.array([*map(design.kind_of, range(len(design.names)))])
        if not len(playables := np.flatnonzero(kinds != TOKEN)):
            raise InputError("it has only tokens", "Add creatures or spells.")
        self.playable, self.playables[: len(playables)] = len(playables), playables
        self.is_spell[: len(kinds)] = kinds == SPELL
        for card in np.flatnonzero(kinds == SPELL):
            at = int(self.program.first[card, m.PLAYED])
            at += int(self.program.verb[at] == m.COUNT)
            is_aimed = self.program.how[at] == m.CHOSEN and self.program.verb[at] != m.MOVE
            self.aimed_at[card] = at if is_aimed else 0
        self.drafts = self.decks == "draft" and not design.built
        self.deals_at_random = self.decks == "random" and not design.built

    def pool(self) -> Pool:
        design: DuelSheet = self.design
        cards, stock, size = self.playables[: self.playable].tolist(), [], self.deck_size
        if self.decks == "copies":
            stock = [design.entries("copies")[card] for card in cards]
            if not 1 <= (size := sum(stock)) <= MOST_DECK:
                cause = f"decks is 'copies', and the column Copies adds up to {size}"
                raise InputError(cause, f"Give it 1 to {MOST_DECK} cards in all.")
        most = max(self.most_copies, -(-size // len(cards)), *stock)
        colours = [*map(design.faction_of, cards)] if design.built and not stock else []
        return Pool([design.names[c] for c in cards], size, most, colours=colours, stock=stock)

    def pool_design(self) -> DuelSheet:
        return self.design if self.design.built else self.design.for_building()

    def bring(self, decks: Sequence[Sequence[int]]) -> None:
        for seat, deck in enumerate(decks):
            self.brought[seat, : len(deck)] = self.playables[list(deck)]
            self.brought_size[seat] = len(deck)

    def setup(self, s: State, chance: Any) -> None:
        for seat in range(2):
            s.has[seat, m.LIFE] = self.life
            s.next_rune[seat] = max(self.life - self.runes, 0) if self.runes else 0
        if self.drafts:
            self.choose_stock(s, chance.deal)
            self.make_offer(s, chance.deal)
            return
        for seat in range(2):
            for place in range(self.brought_size[seat]):
                card = self.brought[seat, place]
                if self.deals_at_random:
                    card = self.playables[chance.deal.below(self.playable)]
                s.deck[seat].add(int(card))
        self.start_fight(s, chance)

    def choose_stock(self, s: State, rng: Stream) -> None:
        """Of a large set, one draft sees only a part, so that decks have some pairs."""
        for place in range(self.playable):
            if rng.below(self.playable - place) < DRAFTED_FROM - s.stock.size:
                s.stock.add(int(self.playables[place]))

    def make_offer(self, s: State, rng: Stream) -> None:
        while s.offer.size:
            s.offer.take()
        while s.offer.size < min(self.draft_choices, s.stock.size):
            card = int(s.stock.items[rng.below(s.stock.size)])
            if not s.offer.holds(card):
                s.offer.add(card)

    def draft(self, s: State, card: int, chance: Any) -> None:
        """Both players pick from the same cards, and may take the same one."""
        s.deck[s.mover].add(card)
        s.mover = 1 - s.mover
        if s.mover == 0 and s.deck[0].size < self.deck_size:
            self.make_offer(s, chance.deal)
        elif s.mover == 0:
            self.start_fight(s, chance)

    def start_fight(self, s: State, chance: Any) -> None:
        for seat in range(2):
            s.deck[seat].shuffle(chance.deal)
            cards = self.first_hand + seat * self.second_cards
            s.deck[seat].deal(s.hand[seat], min(cards, self.hand_limit))
        s.spare_mana[1] = self.second_mana
        self.start_turn(s)

    def start_turn(self, s: State) -> None:
        seat, rounds = s.mover, s.turns // 2 + 1
        s.phase, s.steps, s.turns = FIGHTING, 0, s.turns + 1
        s.has[seat, m.MANA] = min(rounds, self.most_mana) + s.spare_mana[seat]
        while rounds > self.max_rounds and s.deck[seat].size:
            s.deck[seat].take()
        count, s.owed[seat] = 1 + int(s.owed[seat]), 0
        self.draw_now(s, seat, count)
        self.trigger_all(s, m.TURN_STARTS, seat)

    def end_turn(self, s: State) -> None:
        seat = s.mover
        if s.has[seat, m.MANA] == 0:
            s.spare_mana[seat] = 0
        for slot in range(self.slots):
            s.is_new[0, slot] = s.is_new[1, slot] = s.is_frozen[seat, slot] = False
            s.attacks_made[seat, slot] = 0
            for owner in range(2):
                s.attack[owner, slot] = max(s.attack[owner, slot] - s.boost[owner, slot], 0)
                s.boost[owner, slot] = 0
        s.mover = 1 - seat
        self.start_turn(s)

    def is_over(self, s: State) -> bool:
        return s.has[0, m.LIFE] <= 0 or s.has[1, m.LIFE] <= 0

    def turn(self, s: State) -> int:
        if self.is_over(s):
            return OVER
        return s.chooser if s.task.at else s.mover

    def tell_of_play(self, s: State, card: int, creature: int) -> None:
        seat = s.mover
        for slot in range(self.slots):
            source = target_at(seat, slot)
            if s.full_health[seat, slot] and not s.is_silent[seat, slot] and source != creature:
                at = int(self.program.first[s.card[seat, slot], m.YOU_PLAY])
                while at:
                    if self.program.is_of_kind(at, card):
                        s.agenda.add(at + 1, seat, int(s.card[seat, slot]), source, creature)
                    at = int(self.program.jump[at])

    def play_card(self, s: State, card: int, lane: int) -> None:
        seat, creature = s.mover, NONE
        if lane >= GIFT:
            s.gifts[seat].remove(card)
        else:
            s.hand[seat].remove(card)
            s.has[seat, m.MANA] -= max(self.cards.cost[card], 0)
        if not self.is_spell[card]:
            slot = self.free_slot(s, seat, lane % GIFT)
            self.place_card(s, seat, slot, card)
            creature = target_at(seat, slot)
        if self.program.triggers >> m.YOU_PLAY & 1:
            self.tell_of_play(s, card, creature)
        self.set_off(s, m.PLAYED, seat, card, creature)

    def fight(self, s: State, slot: int, other: int) -> None:
        """Drain and Breakthrough work only for the attacker. Abilities come after the blows."""
        seat, rival = s.mover, 1 - s.mover
        keywords, attack = s.keywords[seat, slot], int(s.attack[seat, slot])
        s.attacks_made[seat, slot] += 1
        s.keywords[seat, slot] &= ~m.STEALTH
        self.trigger(s, m.ATTACKS, seat, slot)
        health = attack if other == FACE else int(s.health[rival, other])
        dealt = self.hurt(s, rival, other, attack, keywords & m.LETHAL != 0)
        if other != FACE:
            lethal = s.keywords[rival, other] & m.LETHAL != 0
            self.hurt(s, seat, slot, int(s.attack[rival, other]), lethal)
        if keywords & m.BREAKTHROUGH:
            self.hurt(s, rival, FACE, dealt - health, False)
        if keywords & m.DRAIN:
            self.change(s, seat, m.LIFE, dealt)
        self.bury(s)

    def apply(self, s: State, action: int, chance: Any) -> None:
        verb, first, second = parts_of(action)
        if verb == TAKE:
            self.draft(s, first, chance)
        elif verb == PLAY:
            self.play_card(s, first, second)
        elif verb == USE:
            self.fight(s, first, second)
        elif verb == END_TURN:
            s.phase = ENDING
            self.trigger_all(s, m.TURN_ENDS, s.mover)
        elif verb == TARGET:
            s.task.it = first
        else:
            self.answer(s, action)
        while self.resolve(s, chance) and not self.is_over(s):
            if s.phase != ENDING and not self.is_cut_off(s):
                break
            self.end_turn(s)

    def score(self, s: State, seat: int) -> float:
        return max(int(s.has[seat, m.LIFE]), 0)

    def measure(self, s: State, out: Array) -> None:
        out[0] = s.turns

    def part_of(self, s: State, action: int) -> int:
        verb, card, _ = parts_of(action)
        return card if verb == PLAY else NONE

    def set_part(self, s: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        if held:
            s.gifts[seat].add(part)

    def say(self, s: State, action: int) -> str:
        return view.say(self, s, action)

    outcome = narration.outcome
    guide = narration.guide

    def show(self, s: State) -> str:
        return view.show(self, s)

    def when(self, s: State) -> dict[str, int | str]:
        return {"round": (int(s.turns) + 1) // 2}

    def draw(self, s: State, seat: int = NOBODY, picked: tuple[int, ...] = ()) -> Picture:
        return view.draw(self, s, seat, picked)
