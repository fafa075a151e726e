"""Finding the table in a JSON file: its fullest list of records, and what the rest says of it."""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, unknown
from evenhand.files import encoded
from evenhand.sheets import vocabulary
from evenhand.sheets.json_text import Items, Leaf, parsed
from evenhand.sheets.numbers import Exact, legible, quantity
from evenhand.sheets.options import Options, option
from evenhand.sheets.sheet import Place, Sheet, check_size

Keys = tuple[str, ...]
Record = dict[Keys, Leaf]
_VALUE = ("value", "val", "wert", "amount", "score", "base_stat")
_TITLE = ("name", "label", "text", "title", "key")


@dataclass
class JsonSheet(Sheet):
    text: str = ""
    encoding: str = "utf-8"
    leaves: list[list[Leaf]] = field(default_factory=list)
    entries: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Where each row is in the text, if the rows are the entries of a list."""

    @property
    def drops_rows(self) -> bool:
        return bool(self.entries)

    def without(self, rows: Collection[int]) -> bytes:
        spans = list(self.entries.values())
        gap = self.text[spans[0][1] : spans[1][0]] if len(spans) > 1 else ""
        kept = [self.text[slice(*span)] for row, span in self.entries.items() if row not in rows]
        text = self.text[: spans[0][0]] + gap.join(kept) + self.text[spans[-1][1] :]
        return encoded(text, self.encoding, self.data)

    def row_name(self, row: int) -> str:
        start = min((leaf.span[0] for leaf in self.leaves[row] if leaf.span), default=0)
        return f"item {row + (not self.keyed)} (line {bisect_left(self._line_ends, start) + 1})"

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def edited(self, cells: Mapping[Place, str]) -> bytes:
        changes = []
        for (row, column), new in cells.items():
            leaf = self.leaves[row][column]
            if leaf.span is None:
                cause = f"has no '{self.grid[0][column]}' to change"
                raise InputError(cause, "Add it.", self.path, self.row_name(row))
            bare = isinstance(new, Exact) and not leaf.quoted
            changes.append(
                (*leaf.span, legible(new) if bare else json.dumps(new, ensure_ascii=False))
            )
        pieces, at = [], 0
        for start, end, new in sorted(changes):
            pieces += [self.text[at:start], new]
            at = end
        return encoded("".join(pieces) + self.text[at:], self.encoding, self.data)


def _value_in(node: Any) -> Leaf | None:
    """The figure in such as {"name": "Speed", "value": 3, "unit": "mph"}."""
    found = [v for k, v in node.items() if k.lower() in _VALUE] if isinstance(node, dict) else []
    return found[0] if len(found) == 1 and isinstance(found[0], Leaf) else None


def _title_of(node: dict[str, Any]) -> str | None:
    words = {k[-1].lower(): v for k, v in _flat(node) if k[-1].lower() not in _VALUE}
    return next((words[key].text for key in (*_TITLE, *words) if key in words), None)


def _flat(node: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Leaf]]:
    if isinstance(node, Leaf):
        yield keys, node
    elif keys and (value := _value_in(node)):
        yield keys, value
    elif isinstance(node, dict):
        for key, inner in node.items():
            yield from _flat(inner, (*keys, key))
    elif node and all(_value_in(item) and _title_of(item) for item in node):
        for item in node:
            yield from _flat(item, (*keys, str(_title_of(item))))
    elif node and all(isinstance(item, Leaf) and quantity(item.text) for item in node):
        yield from (((*keys[:-1], f"{keys[-1]} {n}"), item) for n, item in enumerate(node, 1))
    else:
        yield keys, Leaf(", ".join(item.text for item in node if isinstance(item, Leaf)))


def _records(node: Any) -> list[Record]:
    """The rows that a list or a dictionary would give; none if it is not a table."""
    items = list(node.values()) if isinstance(node, dict) else node
    if not items or isinstance(items[0], Leaf) or len({type(item) for item in items}) > 1:
        return []
    if isinstance(items[0], list):
        if not all(isinstance(cell, Leaf) for item in items for cell in item):
            return []
        if isinstance(node, list):
            return [{(str(n),): cell for n, cell in enumerate(item)} for item in items]
        if len({len(item) for item in items}) > 1:
            return []
        return [
            dict(zip([(k,) for k in node], row, strict=True)) for row in zip(*items, strict=True)
        ]
    records = [dict(_flat(item)) for item in items]
    if isinstance(node, list):
        return records
    if len(records) < 2 or not records[0].keys() & records[-1].keys():
        return []
    if all(key.isdecimal() for key in items[0]) and not any(map(str.isdecimal, node)):
        return [
            {(k,): v.get(row, Leaf("")) for k, v in zip(node, records, strict=True)}
            for row in records[0]
        ]
    title = "id" if any(vocabulary.NAME.fullmatch(k[-1]) for k in records[0]) else "name"
    title = title if (title,) not in records[0] else "key"
    return [{(title,): Leaf(key)} | record for key, record in zip(node, records, strict=True)]


def _branches(node: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if not isinstance(node, Leaf):
        yield keys, node
        for key, inner in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _branches(inner, (*keys, str(key)))


def _lower_wins(facts: Mapping[str, str]) -> bool | None:
    """From such as {"higherWins": false} or {"direction": "low"}."""
    for key, text in facts.items():
        if (said := vocabulary.lower_wins(key)) is not None and text in ("true", "false", "1", "0"):
            return said == (text in ("true", "1"))
        if (said := vocabulary.lower_wins(text, vocabulary.about_winning(key))) is not None:
            return said
    return None


def _titles(count: int, others: list[tuple[Keys, Any]]) -> list[list[Leaf]]:
    """Where items are bare lists of figures, the one other list of that length names them."""
    lists = [node for _, node in others if isinstance(node, list) and len(node) == count]
    found = []
    for item in lists[0] if len(lists) == 1 else ():
        words = [Leaf(_title_of(item) or "")] if isinstance(item, dict) else item
        found.append(
            [w for w in (words if isinstance(words, list) else [words]) if isinstance(w, Leaf)]
        )
    return found if all(words and not isinstance(words[0].text, Exact) for words in found) else []


def _annotate(sheet: JsonSheet, others: list[tuple[Keys, Any]]) -> None:
    """Read what the rest of the file says about the columns."""
    header = sheet.grid[0]
    for keys, node in others:
        last = keys[-1] if keys else ""
        if isinstance(node, list):
            if (said := vocabulary.lower_wins(last)) is not None:
                sheet.lower_wins |= {n.text: said for n in node if isinstance(n, Leaf)}
            continue
        facts = {key: leaf.text for key, leaf in node.items() if isinstance(leaf, Leaf)}
        for key in facts.keys() & header:
            if (
                said := vocabulary.lower_wins(facts[key], vocabulary.about_winning(last))
            ) is not None:
                sheet.lower_wins[key] = said
        names = [facts.get(key, "") for key in ("key", "id", "field", *_TITLE)]
        if name := next(
            (n for n in [*names, last * (not last.isdecimal())] if n and n in header), ""
        ):
            title = next((facts[key] for key in _TITLE if facts.get(key)), name)
            if name.isdecimal() and title not in header:
                header[header.index(name)] = name = title
            if (said := _lower_wins(facts)) is not None:
                sheet.lower_wins[name] = said
            if facts.get("unit"):
                sheet.units[name] = facts["unit"]


def _header(columns: list[Keys], played: list[bool]) -> list[Leaf]:
    """Each column's last key, or all of its keys where another has a better claim to that."""
    claims: dict[str, list[tuple[bool, int]]] = defaultdict(list)
    ranks = [(not inside, len(keys)) for keys, inside in zip(columns, played, strict=True)]
    for keys, rank in zip(columns, ranks, strict=True):
        claims[keys[-1]].append(rank)
    return [
        Leaf(keys[-1] if sum(r <= rank for r in claims[keys[-1]]) == 1 else ".".join(keys))
        for keys, rank in zip(columns, ranks, strict=True)
    ]


def read_json(path: Path, text: str, encoding: str, options: Options) -> JsonSheet:
    branches = list(_branches(parsed(path, text)))
    tables = {keys: records for keys, node in branches if (records := _records(node))}
    if not tables:
        raise InputError("holds no list of items", "Write a list with an object for each.", path)
    sizes = {
        keys: (
            sum(bool(quantity(leaf.text)) for record in records for leaf in record.values())
            + len(records) / 1e6
        )
        for keys, records in tables.items()
    }
    named = {".".join(keys): keys for keys in tables}
    if options.sheet and options.sheet not in named:
        raise unknown("list", options.sheet, named)
    chosen = named[options.sheet] if options.sheet else max(sizes, key=sizes.__getitem__)
    records = tables[chosen]
    columns = list(dict.fromkeys(keys for record in records for keys in record))
    check_size(path, len(records), len(columns), len(records) * len(columns))
    # Where an item groups its figures, as under "stats", its other numbers are not quantities.
    played = [len(keys) > 1 and bool(vocabulary.VALUES.fullmatch(keys[0])) for keys in columns]
    header = _header(columns, played)
    leaves = [[record.get(keys, Leaf("")) for keys in columns] for record in records]
    keyed = columns[:1] != [("0",)]  # a list of lists is laid out as a spreadsheet is
    others = [(keys, node) for keys, node in branches if keys[: len(chosen)] != chosen]
    bare = [n for n, leaf in enumerate(header) if not keyed or re.fullmatch(r"\S+ \d+", leaf.text)]
    titles = _titles(len(bare), others)
    for n, words in zip(bare, titles, strict=False):
        header[n], keyed = words[0], True
    leaves = [header, *leaves] if keyed else leaves
    form = f"JSON, from the list '{'.'.join(chosen)}'" if chosen else "JSON"
    sheet = JsonSheet(
        path, [[leaf.text for leaf in row] for row in leaves], path.suffix, form, ".", keyed
    )
    sheet.text, sheet.encoding, sheet.leaves = text, encoding, leaves
    if isinstance(node := dict(branches)[chosen], Items):
        sheet.entries = dict(enumerate(node.spans, int(keyed)))
    if any(played):
        sheet.labels = {
            leaf.text for leaf, inside in zip(header, played, strict=True) if not inside
        }
    for title, *more in titles:
        said = [way for word in more if (way := vocabulary.lower_wins(word.text)) is not None]
        sheet.lower_wins |= dict.fromkeys([title.text] * bool(said), any(said))
    _annotate(sheet, others)
    rivals = [keys for keys, _ in others if sizes.get(keys, 0) > sizes[chosen] / 3]
    if rivals and not options.sheet:
        sheet.doubts.append(
            f"The list '{'.'.join(chosen)}' was read. For another, give"
            f" {option('sheet', '.'.join(rivals[0]))}."
        )
    return sheet
