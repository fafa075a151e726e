"""What each rule runs: `python -m evenhand.job LOG STEP RESULTS [BATCH]`."""

import gc
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from evenhand.engine.runner import close_drivers
from evenhand.errors import InputError
from evenhand.pipeline.layout import Results


def _do(step: str, folder: str, *batch: str) -> None:
    results = Results(Path(folder))
    if step == "index":
        from evenhand.pipeline.index import write_index

        write_index(Path(folder))
    elif step == "aggregate":
        from evenhand.pipeline.aggregate import aggregate
        from evenhand.web.telling import write_showcases

        aggregate(results, write_showcases)
    elif step == "report":
        from evenhand.pipeline.reporting import write_report

        write_report(results.folder)
    else:
        from evenhand.pipeline.work import work

        work(results, *batch)


def main(log: str, *arguments: str) -> int:
    """A failure goes into the log, which Snakemake shows on the terminal, also from a cluster."""
    try:
        Path(log).write_text("")
        _do(*arguments)
    except InputError as error:
        code, message = 2, f"Bad input: {error}\n"
    except OSError as error:
        code, message = 1, f"Error: {error}. Check the disk, then run the study again.\n"
    except Exception:
        code, message = 1, traceback.format_exc()
    else:
        return 0
    try:
        Path(log).write_text(message)
    except OSError:  # a full disk has no room for the log either
        with suppress(OSError):
            print(message, end="", file=sys.stderr)
    return code


if __name__ == "__main__":
    gc.set_threshold(100_000)  # imports make many objects and little garbage
    status = main(*sys.argv[1:])
    close_drivers()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # all is on disk, and tearing Numba down takes a third of a second
