"""Progress on standard error, for work that takes long enough to need it."""

import sys
import time
from collections.abc import Callable

Report = Callable[[float], None]
"""Takes the share of the work that is done."""


def silent(done: float) -> None:
    pass


class Progress:
    """One line that rewrites itself on a terminal; a line now and then in a log or a pipeline."""

    def __init__(self, label: str, in_place: bool | None = None) -> None:
        self._label = label
        self._in_place = sys.stderr.isatty() if in_place is None else in_place
        self._due = time.monotonic() + 3
        self._first: tuple[float, float] | None = None
        self._shown = ""

    def __call__(self, done: float) -> None:
        now = time.monotonic()
        # The pace is taken from the first report on, as compiling may have come before it.
        started, head_start = self._first = self._first or (now, done)
        if done >= 1 and self._shown and self._in_place:
            print(self._wipe(), end="", file=sys.stderr, flush=True)
        elif now >= self._due and now > started + 1 and head_start < done < 1:
            left = (now - started) * (1 - done) / (done - head_start)
            wait = f"{left / 60:.0f} min" if left > 120 else f"{left:.0f} s"
            line = f"{self._label}: {done:.0%}, about {wait} left"
            print(self._wipe() + line if self._in_place else f"{line}\n", end="", file=sys.stderr)
            sys.stderr.flush()
            self._shown, self._due = line, now + (0.2 if self._in_place else 10)

    def _wipe(self) -> str:
        """With spaces, as the console of cmd.exe would show an escape code as text."""
        return f"\r{' ' * len(self._shown)}\r"


def part_of(progress: Report, start: float, size: float) -> Report:
    """For one piece of the work, which is this share of it."""
    return lambda done: progress(start + size * done)
