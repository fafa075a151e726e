"""The ability that is being carried out, and those that wait."""

from evenhand import Record, array, kernel, pile
from evenhand_plugins.card_frames.program import NONE

MOST_WAITING = 48
AT, SEAT, CARD, SOURCE, IT = range(5)

# An action is a verb, and two numbers whose meaning depends on it.
END_TURN, PLAY, TAKE, USE, PICK, CHOOSE, STOP, TARGET = range(8)


@kernel
def action_for(verb: int, first: int, second: int) -> int:
    return int(second) << 20 | int(first) << 4 | verb


@kernel
def parts_of(action: int) -> tuple[int, int, int]:
    return action & 15, action >> 4 & 0xFFFF, action >> 20


class Task(Record):
    at: int
    """Its step in the program; 0 if there is no task."""
    seat: int
    card: int
    source: int
    """The creature whose ability it is."""
    it: int
    """What was picked last: a target in a duel, and otherwise a card."""
    done: int
    """What `if you do` and `that many` ask for."""
    times: int
    """The last count."""
    # How far the present step has got.
    begun: bool
    offset: int
    """From `seat` to the player whom it is affecting."""
    left: int
    limit: int

    def go_to(self, at: int) -> None:
        self.at, self.begun, self.offset, self.left, self.limit = at, False, 0, 0, 0

    def start(self, at: int, seat: int, card: int, source: int, it: int) -> None:
        self.go_to(at)
        self.seat, self.card, self.source, self.it = seat, card, source, it
        self.done = self.times = 0


class Agenda(Record):
    """The last in is the first out."""

    size: int
    waiting = array("int16", MOST_WAITING, 5)
    is_full: bool

    def add(self, at: int, seat: int, card: int, source: int, it: int) -> None:
        if self.size == MOST_WAITING:
            self.is_full = True
        elif at:
            waiting, row = self.waiting, self.size
            waiting[row, AT], waiting[row, SEAT], waiting[row, CARD] = at, seat, card
            waiting[row, SOURCE], waiting[row, IT] = source, it
            self.size += 1

    def hand_to(self, task: Task) -> None:
        self.size -= 1
        waiting, row = self.waiting, self.size
        at, seat, card = int(waiting[row, AT]), int(waiting[row, SEAT]), int(waiting[row, CARD])
        task.start(at, seat, card, int(waiting[row, SOURCE]), int(waiting[row, IT]))
        for column in range(5):
            waiting[row, column] = 0

    def forget(self, creature: int) -> None:
        for row in range(self.size):
            for column in (SOURCE, IT):
                if self.waiting[row, column] == creature:
                    self.waiting[row, column] = NONE


class Underway(Record):
    """What the states of both games have."""

    task: Task
    agenda: Agenda
    chain = pile(4)
    """The cards of a chain of effects that was cut off."""
    steps: int
    """Taken in this turn."""
    phase: int
    mover: int
    chooser: int
    turns: int
