"""Words of a suggested command, as the user's own shell takes them."""

import shlex


def quoted(word: str) -> str:
    return shlex.quote(word)
