"""Memory that lasts between games.

It lasts only where games are played one after another, in order. Elsewhere they are cut into
pieces and cached, so each gets the memory as it was loaded, and what it changes is dropped.
"""

import copy
from collections.abc import Hashable, Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evenhand.protocol.bot import Bot
from evenhand.protocol.memory_file import read_memory, write_memory
from evenhand.protocol.params import given, param

Memory = MutableMapping[Hashable, Any]  # what it holds is the user's own


class Borrowed(Memory):
    """One game's copy of a memory. A value is copied when it is first read, as few ever are."""

    def __init__(self, memory: Memory) -> None:
        self._entries = dict(memory)
        self._own: set[Hashable] = set()

    def __getitem__(self, key: Hashable) -> object:
        if key not in self._own:
            self[key] = copy.deepcopy(self._entries[key])
        return self._entries[key]

    def __setitem__(self, key: Hashable, value: object) -> None:
        self._entries[key] = value
        self._own.add(key)

    def __delitem__(self, key: Hashable) -> None:
        del self._entries[key]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class RememberingBot(Bot):
    """A Python bot whose `remembered` lasts from game to game in `simulate`."""

    recall: Path | None = param(None, help="a saved memory to start from", tunable=False)

    _evenhand_learning = False

    @property
    def remembered(self) -> Memory:
        """A mapping, for the bot to fill as it likes. It is there from `__init__` on."""
        if "_evenhand_memory" not in vars(self):
            file = given(self).get("recall")
            vars(self)["_evenhand_memory"] = read_memory(file) if file else {}
        return vars(self)["_evenhand_memory"]

    def save_memory(self, path: str | Path) -> None:
        """Write a file for the parameter `recall`. Only an earlier memory is overwritten."""
        write_memory(Path(path), self.remembered)

    def _evenhand_handed_on(self) -> dict[str, object]:
        memory = self.remembered if self._evenhand_learning else Borrowed(self.remembered)
        return {"_evenhand_memory": memory}


@contextmanager
def learning(bots: Iterable[Bot]) -> Iterator[None]:
    """These bots keep what they learn in this block, whose games must be played once, in order."""
    learners = [bot for bot in bots if isinstance(bot, RememberingBot)]
    for bot in learners:
        bot._evenhand_learning = True
    try:
        yield
    finally:
        for bot in learners:
            bot._evenhand_learning = False
