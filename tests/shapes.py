"""Small games of each shape, with and without the declaration that each needs."""

from dataclasses import dataclass, field

from evenhand import OVER, Bot, ForScore, Game, RankedGame, Teams, param


@dataclass
class Path:
    taken: list = field(default_factory=list)
    boss: int = 0


class Choices(Game):
    """Seats choose in turn, so many times in all, and nothing else happens."""

    state = Path
    streams = ("dice",)
    default_bot = "random"
    choices_made = 1
    options = (0, 1)

    def turn(self, state):
        return OVER if len(state.taken) == self.choices_made else len(state.taken) % self.players

    def legal(self, state, moves):
        moves.extend(self.options)

    def apply(self, state, action, chance):
        state.taken.append(action)


class EvensWin(Choices):
    players = 4

    def score(self, state, seat):
        return float(seat % 2 == 0)


class EvenTeamWins(EvensWin):
    teams = Teams([0, 2], [1, 3])


class Podium(Choices):
    """Seat 0 picks: 0 shares first place with seat 1, and 1 is last alone."""

    players = 3

    def score(self, state, seat):
        return [(5, 5, 1), (1, 5, 5)][state.taken[0] if state.taken else 0][seat]


class Boss(Choices):
    """Two heroes have 8 turns to deal 20 damage: 1 for sure, or a die."""

    choices_made = 8

    def turn(self, state):
        return OVER if state.boss >= 20 else super().turn(state)

    def apply(self, state, action, chance):
        state.boss += 1 + chance.dice.below(6) if action else 1
        state.taken.append(action)

    def score(self, state, seat):
        return int(state.boss >= 20)


class BossTogether(Boss):
    teams = Teams([0, 1])


class Orchard(Choices):
    """One player picks three baskets of 1 to 6 apples."""

    players, choices_made, options = 1, 3, (3, 1, 6, 2, 5, 4)

    def score(self, state, seat):
        return sum(state.taken)


class OrchardForScore(Orchard):
    scoring = ForScore(3, 18)


class Golf(Orchard):
    scoring = ForScore(worst=18, best=3)


class Rascal(Choices):
    """Each bids 0 to 3. The lowest bid wins, though the score is the bid."""

    players, choices_made, options = 3, 3, (0, 1, 2, 3)

    def score(self, state, seat):
        return state.taken[seat] if seat < len(state.taken) else 0

    def winner(self, state):
        return state.taken.index(min(state.taken))


class RankedRascal(Rascal, RankedGame):
    def place(self, state, seat):
        return self.score(state, seat)


class Gift(Choices):
    """Seat 0 takes a draw (0), or trusts seat 2 (1), who can then win (1) or lose (0) for both."""

    players = 4
    teams = Teams([0, 2], [1, 3])

    def turn(self, state):
        return {(): 0, (1,): 2}.get(tuple(state.taken), OVER)

    def score(self, state, seat):
        ours = {(1, 1): 1, (1, 0): -1}.get(tuple(state.taken), 0)
        return ours if seat % 2 == 0 else -ours


class Hunt(Choices):
    """One fox against two hounds. The fox escapes on a die of 1 to `luck`."""

    players = 3
    teams = Teams([0], [1, 2], fair=[1 / 3, 2 / 3])
    luck: int = param(2, 0, 6)

    def apply(self, state, action, chance):
        state.taken.append(chance.dice.below(6))

    def score(self, state, seat):
        return int(bool(state.taken) and (state.taken[0] < self.luck) == (seat == 0))


class Fixed(Bot):
    n: int = param(0, 0, 6)

    def choose(self, game, state, moves):
        return self.n


def game_file(folder, cls):
    """A game file for one of these, with the bot `fixed` beside it."""
    text = f"from shapes import {cls.__name__} as Base, Fixed\nclass Shape(Base): pass\n"
    (folder / "shape.py").write_text(text)
    return "shape.py"
