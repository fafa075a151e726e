"""Words of a suggested command, as the user's own shell takes them."""

import os
import re
import shlex
import sys

_PLAIN = re.compile(r"(?!-.*[.:])[\w+=:./\\-]+")  # PowerShell splits -a.b in two
_SINGLE_QUOTES = re.compile("['\u2018-\u201b]")  # PowerShell takes curly ones for straight ones
_READ_BY_POWERSHELL = re.compile('[`"\u201c-\u201e]|\\$[\\w({?^$:]')  # even in double quotes
_VARIABLE_OF_CMD = re.compile(r"%([^\W\d])(?=[\w()]*[%:])")


def quoted(word: str) -> str:
    """On Windows it suits both cmd.exe and PowerShell, unless they have no spelling in common."""
    if sys.platform != "win32":
        return shlex.quote(word)
    return quoted_on_windows(word, in_cmd="PROMPT" in os.environ)  # only cmd.exe sets that


def quoted_on_windows(word: str, in_cmd: bool) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if not in_cmd and (_READ_BY_POWERSHELL.search(word) or _VARIABLE_OF_CMD.search(word)):
        return "'" + _SINGLE_QUOTES.sub(r"\g<0>\g<0>", word) + "'"
    # A program reads a backslash before a quote as an escape, and two quotes as one.
    inside = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return '"' + _VARIABLE_OF_CMD.sub(r'%"\1"', inside) + '"'  # no variable has quotes in its name
