"""A process that runs jobs, and shares of others' jobs, until its input ends."""

import gc
import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from evenhand.console import is_closed_pipe, print_any_text
from evenhand.engine.runner import close_drivers
from evenhand.errors import InputError
from evenhand.jobs.channel import Channel, Message
from evenhand.jobs.signals import let_ctrl_c_in, wait_for_end
from evenhand.loading.reads import READS
from evenhand.loading.registry import registry
from evenhand.loading.slips import slips_explained
from evenhand.pipeline.layout import Results
from evenhand.pipeline.work import Helping, work


class _Helpers:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    def spare(self) -> int:
        self._channel.send(Message("spare", []))
        return int(self._channel.receive().parts[0])

    @contextmanager
    def busy_with(self, shares: Sequence[bytes]) -> Iterator[list[bytes]]:
        answers: list[bytes] = []
        self._channel.send(Message("shares", list(shares)))
        try:
            yield answers
        finally:
            answers += self._channel.receive().parts


def _do(step: str, folder: Path, batch: str, helpers: _Helpers | None) -> None:
    if step == "index":
        from evenhand.pipeline.index import write_index

        write_index(folder)
    elif step == "aggregate":
        from evenhand.pipeline.aggregate import aggregate
        from evenhand.web.telling import write_showcases

        aggregate(Results(folder), write_showcases)
    elif step == "report":
        from evenhand.pipeline.reporting import write_report

        write_report(folder)
    else:
        work(Results(folder), batch, helpers)


def _job(request: bytes, channel: Channel) -> bool:
    """A failure goes into the log, which is shown on the terminal, also from a cluster."""
    here, log, step, folder, batch, may_borrow = json.loads(request)
    try:
        os.chdir(here)
        Path(log).write_bytes(b"")
        with slips_explained():
            _do(step, Path(folder), batch, _Helpers(channel) if may_borrow else None)
    except InputError as error:
        message = f"Bad input: {error}\n"
    except OSError as error:
        message = f"Error: {error}. Check the disk, then run the study again.\n"
    except Exception:
        message = traceback.format_exc()
    else:
        return True
    finally:
        close_drivers()
        sys.stdout.flush()
    try:
        Path(log).write_text(message, "utf-8", "backslashreplace")
    except OSError:  # a full disk has no room for the log either
        with suppress(OSError):
            print(message, end="", file=sys.stderr)
    return False


def _own_pipes() -> Channel:
    """Out of the reach of games and bots: what they print goes to standard error."""
    channel = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # a console on Windows takes text, not the bytes of a pipe
    return channel


def _end_with_parent(channel: Channel) -> None:
    """In the middle of a job too: the results folder is unlocked, and a new run may take it."""
    wait_for_end(int(sys.argv[1]), channel.incoming)
    os._exit(1)


def main() -> None:
    channel, helping = _own_pipes(), Helping()
    print_any_text()
    let_ctrl_c_in()
    threading.Thread(target=_end_with_parent, args=[channel], daemon=True).start()
    READS.wanted = True
    registry()
    import_module("numba")  # now, while the study is still being planned
    gc.freeze()  # imports make many objects and little garbage
    while True:
        kind, (request,) = channel.receive()
        if kind == "job":
            channel.send(Message("ended", [] if _job(request, channel) else [b"failed"]))
        else:
            channel.send(Message("answers", [helping.answer(request)]))


if __name__ == "__main__":
    gc.set_threshold(100_000)
    try:
        with suppress(EOFError, KeyboardInterrupt):
            main()
    except OSError as error:
        if not is_closed_pipe(error):
            raise
    close_drivers()
    os._exit(0)  # all is on disk, and tearing Numba down takes a third of a second
