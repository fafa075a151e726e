"""What each rule runs: `python -m evenhand.studies.job LOG STEP RESULTS [LOT] [ARGUMENT...]`."""

import gc
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from evenhand.errors import InputError
from evenhand.studies.layout import Results


def _do(step: str, folder: str, *arguments: str) -> None:
    results = Results(Path(folder))
    if step == "index":
        from evenhand.report.index import write_index

        write_index(Path(folder))
    elif step == "aggregate":
        from evenhand.studies.aggregate import aggregate

        aggregate(results)
    elif step == "work":
        from evenhand.studies.tasks import work

        work(results, *arguments)
    elif step == "report":
        from evenhand.report.page import write_report

        write_report(results.folder)
    else:
        from evenhand.studies.steps import Steps

        getattr(Steps(results, arguments[0]), step)(*arguments[1:])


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
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # all is on disk, and tearing Numba down takes a third of a second
