"""A table of win rates by level: players' real ones, or targets."""

import re
from pathlib import Path
from typing import Any

from evenhand import InputError, Table
from evenhand_plugins.match3.design import Pack


def _named(columns: list[Any], pattern: str) -> list[Any]:
    return [column for column in columns if re.search(pattern, column.name, re.IGNORECASE)]


def _shares(table: Table, columns: list[Any]) -> tuple[Any, list[float]]:
    """The column of rates, or of wins if there is also one of attempts; and each row's share."""
    rates = _named(columns, "rate|%|percent|target") or columns
    rates = _named(rates, "win|won|pass|success|complet|target") or rates
    wins, tries = (
        _named(columns, r"^(wins|won|passes)$"),
        _named(columns, r"^(attempts|plays|tries)$"),
    )
    if wins and tries and rates[0] in (*wins, *tries):
        pairs = zip(table.numbers(wins[0]), table.numbers(tries[0]), strict=True)
        return wins[0], [a.value / b.value if b.value else -1 for a, b in pairs]
    if len(rates) != 1 or _named(rates, "los[st]|fail|attempt"):
        fix = "Give the columns `level` and `win rate`, or `level`, `wins` and `attempts`."
        raise InputError("has no one column of win rates", fix, table.path)
    values = [number.value for number in table.numbers(rates[0])]
    marked = table.unit(rates[0]) == "%" or _named(rates, "%|percent")
    percent = marked or 2 * sum(value > 1 for value in values) > sum(value > 0 for value in values)
    return rates[0], [value / 100 if percent else value for value in values]


def _rates(table: Table, pack: Pack) -> dict[str, float]:
    naming = (_named(table.columns, "^(level|name|stage)") or table.columns)[0]
    column, shares = _shares(table, [other for other in table.columns if other is not naming])
    found: dict[str, float] = {}
    faults = []
    for row, (text, share) in enumerate(zip(naming.texts, shares, strict=True)):
        if not 0 <= share <= 1:
            fix = "Write all as 0 to 1, or all as 0% to 100%."
            faults.append(table.error(row, column, f"'{column.texts[row]}' is not a win rate", fix))
        try:
            name = pack.find(" ".join(text.split()) or "?").name
        except InputError as error:
            faults.append(table.error(row, naming, error.cause, error.fix))
            continue
        if name in found:
            faults.append(table.error(row, naming, f"'{name}' is listed twice", "Keep one."))
        found[name] = share
    if faults:
        raise InputError.together(faults)
    return found


def read_rates(path: Path, pack: Pack) -> dict[str, float]:
    try:
        return _rates(Table.read(path), pack)
    except InputError as error:
        if "--set" in str(error):  # reading options apply to designs alone
            error.cause = re.sub(r"\n  .*--set.*", "", error.cause)
            error.fix = "Give a header, and then a row with a name and a win rate for each level."
        raise
