"""The pieces of a balance study that a game's own can use. This is `evenhand.balancing`."""

from evenhand.kinds.balance.front_files import write_front
from evenhand.kinds.balance.locks import Locks
from evenhand.kinds.balance.pickers import fewest_edits
from evenhand.kinds.balance.targets import Target

__all__ = ["Locks", "Target", "fewest_edits", "write_front"]
