"""What play shows beside its results: bots' faults, and a game's misfits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from evenhand.engine.misfits import Misfits, looking_for
from evenhand.protocol.faults import FaultLog, collecting


@dataclass
class Notes:
    faults: FaultLog = field(default_factory=FaultLog)
    misfits: Misfits = field(default_factory=Misfits)


@contextmanager
def noting() -> Iterator[Notes]:
    """Take notes of all play inside this block."""
    notes = Notes()
    with collecting(notes.faults), looking_for(notes.misfits):
        yield notes


@contextmanager
def unnoted() -> Iterator[None]:
    """For games that count towards no figure, such as a pilot's or a search's."""
    with collecting(), looking_for(None):
        yield
