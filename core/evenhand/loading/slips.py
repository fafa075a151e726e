"""Slips in a plugin's own code, as messages with its line."""

import json
import os
import reprlib
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from evenhand.errors import InputError
from evenhand.loading.provenance import is_users
from evenhand.protocol.design import Cell, Design

WHOLE = "EVENHAND_TRACEBACK"


def users_frame(error: BaseException) -> traceback.FrameSummary | None:
    """The innermost."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((frame for frame in reversed(frames) if is_users(frame.filename)), None)


def _missing_method(error: NotImplementedError) -> InputError | None:
    """One that a user's class was to define, and left to its base."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    owner = frame.f_locals.get("cls") or type(frame.f_locals.get("self"))
    file = getattr(sys.modules.get(owner.__module__), "__file__", None)
    if is_users(frame.f_code.co_filename) or not (file and is_users(file)):
        return None
    cause = f"{owner.__name__} has no {frame.f_code.co_name}(), which this needs"
    return InputError(cause, "Define it, as the plugin reference says.", file)


@contextmanager
def slips_explained() -> Iterator[None]:
    """An exception in which the user's code had a part becomes an `InputError`."""
    try:
        yield
    except (InputError, BrokenPipeError):
        raise
    except Exception as error:
        if isinstance(error, NotImplementedError) and (missing := _missing_method(error)):
            raise missing from error
        if os.environ.get(WHOLE) or not (frame := users_frame(error)):
            raise
        cause = f"{frame.name}() raised {type(error).__name__}: {error}".rstrip(".: ")
        fix = f"Correct it. For the whole traceback, set {WHOLE}=1 in the environment."
        raise InputError(cause, fix, frame.filename, f"line {frame.lineno}") from error


def wrong_answer(owner: type, method: str, answer: object, wanted: str) -> InputError:
    """For a method that returned, and so is in no traceback."""
    code = getattr(getattr(owner, method), "__code__", None)
    kind = "None" if answer is None else f"the {type(answer).__name__} {reprlib.repr(answer)}"
    place = (code.co_filename, f"line {code.co_firstlineno}") if code else ()
    return InputError(f"{method}() of {owner.__name__} gave {kind}", f"Return {wanted}.", *place)


def made_design(cls: type[Design], method: str, design: object) -> Design:
    if design is None:
        raise wrong_answer(cls, method, design, "the design, as in `return cls(...)`")
    return design  # type: ignore[return-value]  # a released game may use any object


def check_design(design: Design) -> None:
    """That it gives what a study needs in order to change it."""
    cls, cells = type(design), design.cells()
    if not (isinstance(cells, Sequence) and all(isinstance(cell, Cell) for cell in cells)):
        raise wrong_answer(cls, "cells", cells, "a list of Cell")
    if not cells:
        return
    values = design.values()
    numbers = isinstance(values, np.ndarray) and values.dtype.kind in "iufb"
    if not (numbers and values.shape == (len(cells),)):
        wanted = f"a number for each of its {len(cells)} cells, as in `np.array(numbers, float)`"
        if cls.values is Design.values:
            raise InputError(f"{cls.__name__} has cells() but no values()", f"Return {wanted}.")
        raise wrong_answer(cls, "values", values, wanted)
    if not isinstance(again := design.with_values(values.astype(float)), Design):
        raise wrong_answer(cls, "with_values", again, "a new design with those values")


def check_description(design: Design) -> None:
    described = design.describe()
    try:
        json.dumps(described)
    except (TypeError, ValueError):
        wanted = "only lists, dictionaries, text and plain numbers; an array has `tolist()`"
        raise wrong_answer(type(design), "describe", described, wanted) from None
