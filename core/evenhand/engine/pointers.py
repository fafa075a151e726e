"""Operations on packed records' addresses, for the compiled driver. `lowering` defines them."""

from typing import Any, NoReturn


def _compiled_only() -> NoReturn:
    raise TypeError("this function exists only in compiled code")


def at(like: Any, address: int) -> Any:
    """The record at an address, taken to be of the same class as `like`."""
    _compiled_only()


def address_of(record: Any) -> int:
    _compiled_only()


def word_of(record: Any, index: int) -> int:
    """Eight of its bytes, as one number."""
    _compiled_only()


def reset(record: Any, blank: Any) -> None:
    """Copy from `blank` the fields that are cleared between games."""
    _compiled_only()


def copy_bytes(target: int, source: int, size: int) -> None:
    _compiled_only()


def call(function: int, arguments: tuple[int, ...]) -> int:
    """Call the `Native` at an address."""
    _compiled_only()
