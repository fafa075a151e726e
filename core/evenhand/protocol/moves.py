"""The list of open actions, as compiled code keeps it."""

from typing import Any

from evenhand.protocol.records import Record, array

MAX_MOVES = 1024


class Moves(Record):
    """Where `Game.legal` lists actions. Uncompiled games may be handed a plain list instead."""

    count: int
    items = array("int64", MAX_MOVES + 8, zeroed=False)

    def append(self, action: int) -> None:
        # The mask keeps a long list inside the buffer, with no branch; `listed` reports it.
        self.items[self.count & (MAX_MOVES - 1)] = action
        self.count += 1

    def extend(self, actions: range) -> None:
        count, action, left = self.count, actions.start, len(actions)
        self.count += left
        while left > 0:  # eight at a time, past the end if need be: that is two vector stores
            for index in range(8):
                self.items[(count & (MAX_MOVES - 1)) + index] = action + index * actions.step
            count, action, left = count + 8, action + 8 * actions.step, left - 8

    def clear(self) -> None:
        self.count = 0

    def listed(self) -> Any:
        if self.count > MAX_MOVES:
            raise ValueError("legal() listed more than 1024 actions; list a sample of them")
        return self.items[: self.count & (2 * MAX_MOVES - 1)]
