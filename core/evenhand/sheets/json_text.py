"""Parsing JSON so that each value remembers its place in the text."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.sheets.numbers import Exact, readings, spelled
from evenhand.sheets.sheet import MAX_CELLS, check_size

MAX_DEPTH = 12
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]|[^\s,:\[\]{}"]++')


@dataclass(frozen=True)
class Leaf:
    text: str
    span: tuple[int, int] | None = None
    quoted: bool = False


def _leaf(token: re.Match[str]) -> Leaf:
    if token[0][0] == '"':
        text = json.loads(token[0]).encode(errors="replace").decode()  # no lone surrogates
        return Leaf(text, token.span(), True)
    if number := readings(token[0]).get("."):
        return Leaf(Exact(spelled(number.value)), token.span())
    return Leaf("" if token[0] == "null" else token[0], token.span())


class Items(list[Any]):
    """A list that knows where each of its items is in the text."""

    def __init__(self) -> None:
        super().__init__()
        self.spans: list[tuple[int, int]] = []


def _items(tokens: Iterator[re.Match[str]], path: Path) -> tuple[Items, int]:
    """The values up to a closing bracket or the end of the text, and where that bracket ends."""
    items = Items()
    for token in tokens:
        if token[0] in "]}":
            return items, token.end()
        if token[0] in "[{":
            inner, end = _items(tokens, path)
            items.append(inner if token[0] == "[" else _mapping(inner, token.string, path))
        else:
            items.append(_leaf(token))
            end = token.end()
        items.spans.append((token.start(), end))
    return items, 0


def _mapping(items: Items, text: str, path: Path) -> dict[str, Any]:
    mapping = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if key.text in mapping:
            place = f"line {text.count(chr(10), 0, key.span[0]) + 1}"
            raise InputError(f"'{key.text}' is set twice", "Keep one.", path, place)
        mapping[key.text] = value
    return mapping


def parsed(path: Path, text: str) -> Any:
    """Lists, dictionaries and leaves. Several documents, as in JSON Lines, make a list."""
    tokens, depth = [], 0
    for token in _TOKEN.finditer(text):
        tokens.append(token)
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise InputError(f"is over the limit of {MAX_DEPTH} levels", "Flatten it.", path)
        if len(tokens) > 2 * MAX_CELLS:
            check_size(path, 0, 0, len(tokens))
    decoder, at = json.JSONDecoder(parse_int=str, parse_float=str), 0
    try:
        while following := re.compile(r"\S").search(text, at):
            at = decoder.raw_decode(text, following.start())[1]
    except json.JSONDecodeError as error:
        fix = "Close each bracket and quote; leave no comment, and no comma after a last item."
        place = f"line {error.lineno}, character {error.colno}"
        raise InputError(f"is not valid JSON: {error.msg}", fix, path, place) from None
    documents, _ = _items(iter(tokens), path)
    return documents[0] if len(documents) == 1 else documents
