"""A function whose compiled form is another."""

from collections.abc import Callable
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])


def lowered(compiled_form: Callable[..., object]) -> Callable[[F], F]:
    """Compiled code that calls the decorated function gets this kernel."""

    def mark(function: F) -> F:
        vars(function)["_compiled_form"] = compiled_form
        return function

    return mark
