"""What play shows beside its results: bots' faults, and a game's misfits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from evenhand.engine.misfits import Misfits, looking_for, pass_on_misfits
from evenhand.protocol.faults import FaultLog, collecting, pass_on_faults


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


def pass_on(notes: Notes) -> None:
    """Those of play in another process, as if it had been here."""
    pass_on_faults(notes.faults.counted())
    pass_on_misfits(notes.misfits)


@contextmanager
def unnoted() -> Iterator[None]:
    """For games that count towards no figure, such as a pilot's or a search's."""
    with collecting(), looking_for(None):
        yield
