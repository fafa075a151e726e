"""Standard output and error that take any text."""

import errno
import io
import os
import sys


def print_any_text() -> None:
    """Windows gives pipes and files a code page, which lacks most of the letters in the world."""
    chosen = sys.platform != "win32" or "PYTHONIOENCODING" in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            errors = "backslashreplace" if stream.errors == "strict" else stream.errors
            stream.reconfigure(encoding=None if chosen else "utf-8", errors=errors)


def is_closed_pipe(error: OSError) -> bool:
    """As under `| head`. Windows calls that an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)
