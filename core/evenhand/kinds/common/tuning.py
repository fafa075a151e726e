"""Declared settings as cells of a search: a game's rules options, or a bot's parameters."""

import math
from dataclasses import replace
from typing import Any, Literal, get_args, get_origin

from evenhand.errors import InputError, unknown
from evenhand.pipeline.schema import Bounds
from evenhand.protocol.design import Cell
from evenhand.protocol.params import Plugin, checked, declared, kind_of, settings

SettingValue = bool | int | float | str


def bounded(cell: Cell, bounds: Bounds, value: float | None) -> Cell:
    if cell.categorical or cell.group:
        return cell
    low = cell.low if bounds.low is None else bounds.low
    high = cell.high if bounds.high is None else bounds.high
    step = cell.step if bounds.step is None else bounds.step
    if low > high:
        cause = f"{cell.column} would run from {low:g} down to {high:g}"
        raise InputError(cause, "Give both low and high, with low below high.")
    least, most = (math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)) if step else (0, 0)
    if least > most:
        cause = f"no multiple of {step:g} lies from {low:g} to {high:g} in {cell.column}"
        raise InputError(cause, "Use a smaller step.")
    if bounds.within and value is not None:
        centre, reach = min(max(value, low), high), abs(value) * bounds.within
        low, high = max(low, centre - reach), min(high, centre + reach)
    if step:
        first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
        if first > last:  # no step is that near its value, so it takes the nearest allowed
            first = last = min(max(round((low + high) / 2 / step), least), most)
        low, high = round(first * step, 9), round(last * step, 9)
    return replace(cell, low=low, high=high, step=step)


def choices(cls: type, name: str) -> tuple[Any, ...]:
    """The values of a setting that is not a number."""
    hint = kind_of(cls, name)
    return (False, True) if hint is bool else get_args(hint) if get_origin(hint) is Literal else ()


def tunable(cls: type) -> list[str]:
    """The settings that a search may change without being told to."""
    return [
        name
        for name, p in declared(cls).items()
        if p.tunable and (None not in (p.low, p.high, p.default) or choices(cls, name))
    ]


def setting_cell(plugin: Plugin, name: str, bounds: Bounds) -> Cell:
    cls: type = type(plugin)
    if name not in declared(cls):
        raise unknown(f"{plugin.name} {plugin._setting}", name, declared(cls))
    if options := choices(cls, name):
        return Cell(plugin.name, name, 0, len(options) - 1, 1, categorical=True)
    setting, hint = declared(cls)[name], kind_of(cls, name)
    kinds = {hint, *get_args(hint)}
    low = setting.low if bounds.low is None else checked(cls, name, bounds.low)
    high = setting.high if bounds.high is None else checked(cls, name, bounds.high)
    if not kinds & {int, float} or get_origin(hint) is list or low is None or high is None:
        raise InputError(f"{name} has no range of numbers", "Give low and high, or sweep it.")
    if int in kinds and bounds.step is not None and (bounds.step % 1 or not bounds.step):
        raise InputError(f"{name} is a whole number", "Give a whole step.")
    cell = Cell(plugin.name, name, low, high, float(int in kinds))
    return bounded(cell, bounds, settings(plugin)[name])


def setting_value(cls: type, cell: Cell, value: float) -> SettingValue:
    if cell.categorical:
        return choices(cls, cell.column)[int(value)]
    return int(value) if cell.step and float(value).is_integer() else float(value)


def set_option(cls: type, name: str, value: object, before: object) -> str:
    """A change of a setting, in words."""
    new, old = (
        {True: "on", False: "off"}[v] if isinstance(v, bool) else v for v in (value, before)
    )
    new, old = (f"{v:.4g}" if isinstance(v, float) else v for v in (new, old))
    about = f" ({declared(cls)[name].help})" if declared(cls)[name].help else ""
    return f"Set {name.replace('_', ' ')}{about} to {new}, not {old}"
