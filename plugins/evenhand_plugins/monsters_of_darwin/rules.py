"""The rules of Monsters of Darwin."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

from evenhand import (
    OVER,
    Array,
    DeckGame,
    NarratedGame,
    Noun,
    Pool,
    SecretGame,
    Stream,
    array,
    kernel,
    param,
)
from evenhand_plugins.monsters_of_darwin import narration, view
from evenhand_plugins.monsters_of_darwin.design import Monsters
from evenhand_plugins.monsters_of_darwin.genes import (
    ATTACK,
    CROSSOVERS,
    DEFENCE,
    ELEMENT,
    ELEMENTS,
    FOUNDERS,
    FULL_FORCE,
    GENES,
    KINDS,
    alike,
    cross,
    mutate,
    rules_over,
)
from evenhand_plugins.monsters_of_darwin.state import (
    ANSWERING,
    COUPLE,
    DECIDING,
    DECK,
    DUEL,
    PICKING,
    SHOWING,
    Player,
    State,
)

COUPLING_GAP = 2
MOST_COPIES = 2  # of one monster, in a team that a player chooses
SESSIONS, TURNS, NEW_MONSTERS, CHROMOSOMES, MEAN_ATTACK, MEAN_DEFENCE, SHARES = range(7)
BEATEN_BY = SHARES + KINDS


@kernel
class MonstersOfDarwin(SecretGame[State], DeckGame[State], NarratedGame[State]):
    """Monsters of Darwin: duel with monster cards, or couple them to breed new ones."""

    state = State
    streams = ("genes",)
    design_type = Monsters
    part_noun = Noun("monster", "monsters")
    effort = 2.0
    default_bot = "darwin"
    ladder = ("random", "darwin")
    actions = ("duel", "couple")
    copies = (1,) * FOUNDERS
    metrics = (
        *("sessions", "turns", "new_monsters", "chromosomes", "attack", "defence"),
        *(f"{element}_share" for element in ELEMENTS),
        *(f"beaten_by_{element}" for element in ELEMENTS),
    )
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {
        "element_balance": {"at_most": 0.03},
        "seat_share": {"at_least": 0.48, "at_most": 0.52},
        "edits": {},
    }

    neutral_bonus: int = param(-1, -1, 0, "added to damage where neither element rules")
    strike_back: bool = param(False, help="whether a duel's answering card hits too")
    coupling: bool = param(True, tunable=False)
    crossover: Literal["uniform", "one_point", "two_point", "arithmetic"] = param(
        "uniform", tunable=False
    )
    mutation: float = param(0.0, 0, 1, "the chance that a gene is drawn afresh", tunable=False)
    matches: int = param(1, 1, 100, "in a campaign, which keeps the collections", tunable=False)
    sessions_to_win: int = param(3, 1, 10, tunable=False)
    max_sessions: int = param(9, 1, 50, "in a match", tunable=False)
    max_turns: int = param(200, 1, 1000, "in a session", tunable=False)

    crossing: int
    founders = array("int8", FOUNDERS, GENES)
    brought = array("int8", 2, FOUNDERS)
    """Each seat's starting monsters."""

    def prepare(self) -> None:
        self.parts = self.design.names
        self.crossing = CROSSOVERS.index(self.crossover)
        self.founders[:] = self.design.chromosomes()
        self.max_actions = self.matches * self.max_sessions * (3 * self.max_turns + 2 * DECK)

    def pool(self) -> Pool:
        return Pool(self.design.names, FOUNDERS, MOST_COPIES, stock=[1] * FOUNDERS)

    def bring(self, decks: Sequence[Sequence[int]]) -> None:
        self.brought[:] = decks

    def default_study(self) -> dict[str, Any]:
        aims = self.default_objectives | {"edits": {"at_most": 8}}
        modest = {  # what edits of one step can reach
            "element_balance": {"at_most": 0.06},
            "seat_share": {"at_least": 0.47, "at_most": 0.53},
        }
        return {
            "objectives": aims,
            "drafted": {
                "objectives": aims | modest,
                "optimizer": {"population": 50, "evaluations": 15_000},
            },
            "games": 50,
            "optimizer": {"population": 50, "evaluations": 30_000},
            "fresh_games": 10_000,
            "final_games": 30_000,
        }

    def load(self, values: Array) -> None:
        for monster in range(FOUNDERS):
            self.founders[monster, ATTACK] = values[2 * monster]
            self.founders[monster, DEFENCE] = values[2 * monster + 1]

    def setup(self, state: State, chance: Any) -> None:
        met = 0
        for seat in range(2):
            state.players[seat].size = FOUNDERS
            for monster in range(FOUNDERS):
                founder = int(self.brought[seat, monster])
                state.chromosomes += not met >> founder & 1
                met |= 1 << founder
                for gene in range(GENES):
                    state.players[seat].genes[monster, gene] = self.founders[founder, gene]
        self.start_session(state)

    def start_session(self, state: State) -> None:
        state.mover, state.turn = state.session % 2, 0
        for seat in range(2):
            state.players[seat].start_session()
        self.next_pick(state)

    def next_pick(self, state: State) -> None:
        starter_picks = state.players[state.mover].wanted > 0
        other_picks = state.players[1 - state.mover].wanted > 0
        state.phase = PICKING if starter_picks or other_picks else SHOWING
        state.actor = 1 - state.mover if other_picks and not starter_picks else state.mover

    def turn(self, state: State) -> int:
        return state.actor

    def legal(self, state: State, moves: Any) -> None:
        player = state.players[state.actor]
        if state.phase == PICKING:
            for monster in range(player.size):
                if player.can_pick(monster):
                    moves.append(monster)
        elif state.phase == DECIDING:
            moves.append(DUEL)
            if self.coupling:
                moves.append(COUPLE)
        else:
            for place in range(player.cards):
                moves.append(int(player.hand[place]))

    def apply(self, state: State, action: int, chance: Any) -> None:
        player = state.players[state.actor]
        if state.phase == PICKING:
            player.take(action, FULL_FORCE)
            player.wanted -= 1
            self.next_pick(state)
        elif state.phase == DECIDING:
            self.settle(state, action, chance.genes)
            self.end_turn(state)
        else:
            player.played, player.shown[action] = action, True
            state.phase = ANSWERING if state.phase == SHOWING else DECIDING
            state.actor = 1 - state.actor

    def damage(self, striker: Player, target: Player) -> int:
        """What one card on the table deals to the other."""
        own, other = striker.genes[striker.played], target.genes[target.played]
        bonus = self.neutral_bonus
        if rules_over(own[ELEMENT], other[ELEMENT]):
            bonus = 1
        elif rules_over(other[ELEMENT], own[ELEMENT]):
            bonus = -1
        return max(0, int(own[ATTACK]) - int(other[DEFENCE]) + bonus)

    def force_gap(self, mover: Player, other: Player) -> int:
        return abs(int(mover.force[mover.played]) - int(other.force[other.played]))

    def compatible(self, mover: Player, other: Player) -> bool:
        rules = rules_over(mover.genes[mover.played, ELEMENT], other.genes[other.played, ELEMENT])
        return rules and self.force_gap(mover, other) >= COUPLING_GAP

    def settle(self, state: State, action: int, rng: Stream) -> None:
        mover, other = state.players[state.mover], state.players[1 - state.mover]
        if action == COUPLE and self.compatible(mover, other):
            self.couple(state, mover, other, rng)
            return
        if action == DUEL:
            self.hit(state, mover, other)
        if action == COUPLE or self.strike_back:  # at the same moment, so a beaten card hits too
            self.hit(state, other, mover)

    def hit(self, state: State, striker: Player, target: Player) -> None:
        damage = self.damage(striker, target)
        if damage < target.force[target.played]:
            target.force[target.played] -= damage
        else:
            target.lose(target.played)
            state.beaten_by[striker.genes[striker.played, ELEMENT]] += 1

    def couple(self, state: State, mover: Player, other: Player, rng: Stream) -> None:
        child = mover.size
        genes = mover.genes[child]
        cross(genes, mover.genes[mover.played], other.genes[other.played], self.crossing, rng)
        mutate(genes, self.mutation, rng)
        force = other.force[other.played] if rng.below(2) else mover.force[mover.played]
        state.births += 1
        state.chromosomes += not (self.holds(mover, genes) or self.holds(other, genes))
        state.beaten_by[mover.genes[mover.played, ELEMENT]] += 1
        mover.parents[child, 0], mover.parents[child, 1] = mover.played, other.played
        mover.size, mover.shown[child] = child + 1, True
        mover.lose(mover.played)
        other.lose(other.played)
        mover.take(child, int(force))

    def holds(self, player: Player, genes: Array) -> bool:
        monster = 0
        while monster < player.size and not alike(player.genes[monster], genes):
            monster += 1
        return monster < player.size

    def end_turn(self, state: State) -> None:
        first, second = state.players[0], state.players[1]
        state.turn += 1
        state.all_turns += 1
        if first.cards and second.cards and state.turn < self.max_turns:
            state.phase, state.mover, state.actor = SHOWING, 1 - state.mover, 1 - state.mover
            return
        lead = first.total_force() - second.total_force()
        first.sessions += lead > 0
        second.sessions += lead < 0
        state.session += 1
        state.all_sessions += 1
        taken = max(first.sessions, second.sessions) == self.sessions_to_win
        if taken or state.session == self.max_sessions:
            first.matches += first.sessions > second.sessions
            second.matches += second.sessions > first.sessions
            state.match += 1
            if state.match == self.matches:
                state.actor = OVER
                return
            state.session, first.sessions, second.sessions = 0, 0, 0
        self.start_session(state)

    def score(self, state: State, seat: int) -> float:
        """Sessions won; in a campaign, matches."""
        player = state.players[seat]
        return float(player.sessions if self.matches == 1 else player.matches)

    def evaluate(self, state: State, seat: int) -> float:
        """The lead in matches, then in sessions, then in vital force."""
        own, other = state.players[seat], state.players[1 - seat]
        wins = 20 * (own.matches - other.matches) + own.sessions - other.sessions
        return 100.0 * wins + own.total_force() - other.total_force()

    def measure(self, state: State, out: Array) -> None:
        out[SESSIONS], out[TURNS] = state.all_sessions, state.all_turns
        out[NEW_MONSTERS], out[CHROMOSOMES] = state.births, state.chromosomes
        each = 1 / (state.players[0].size + state.players[1].size)
        for seat in range(2):
            for monster in range(state.players[seat].size):
                genes = state.players[seat].genes[monster]
                out[MEAN_ATTACK] += each * genes[ATTACK]
                out[MEAN_DEFENCE] += each * genes[DEFENCE]
                out[SHARES + genes[ELEMENT]] += each
        for element in range(KINDS):
            out[BEATEN_BY + element] = state.beaten_by[element]

    def kind_of(self, state: State, action: int) -> int:
        return max(action - DUEL, -1)

    def set_part(self, state: State, part: int, seat: int, held: bool, rng: Stream) -> None:
        if not held:
            state.players[seat].withheld = part + 1
            state.players[seat].lose(part)

    def secret(self, state: State, action: int, seat: int) -> bool:
        """Each picks a deck unseen."""
        return state.phase == PICKING

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        """Pick afresh the other's cards that have not been shown. Collections are known."""
        other, hidden = state.players[1 - seat], 0
        for monster in range(other.size):
            if other.force[monster] and not other.shown[monster]:
                other.lose(monster)
                hidden += 1
        while hidden:
            monster = rng.below(other.size)
            if other.can_pick(monster):
                other.take(monster, FULL_FORCE)
                hidden -= 1

    observe = view.observe
    say = view.say
    announce = view.announce
    show = view.show
    when = view.when
    draw = view.draw
    outcome = narration.outcome
    frames = narration.frames
    guide = narration.guide
