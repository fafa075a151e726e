"""Parsing a formula's text."""

import re
from collections.abc import Callable, Iterator

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from evenhand.sheets.formulas.tree import Area, Call, Formula, Node, Unworkable

_LOOSEST_FIRST = (("=", "<>", "<", "<=", ">", ">="), ("&",), ("+", "-"), ("*", "/"), ("^",))
_BINDING = {sign: level for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs}
_READS_ANYWHERE = {"INDIRECT", "OFFSET"}
_VOLATILE = {"RAND", "RANDBETWEEN", "RANDARRAY", "NOW", "TODAY"}


Resolver = Callable[[str], Area | None]
"""The cells that a reference stands for; None if that is not known."""


def _function(token: Token) -> str:
    return re.sub(r"^_XLFN\.", "", token.value.upper()).removesuffix("(")


class _Parser:
    def __init__(self, tokens: list[Token], resolve: Resolver) -> None:
        self._left, self._resolve = tokens[::-1], resolve

    def whole(self) -> Node:
        tree = self._expression()
        if self._left:
            raise Unworkable
        return tree

    def _next_is(self, kind: str) -> bool:
        return bool(self._left) and self._left[-1].type == kind

    def _take(self) -> Token:
        if not self._left:
            raise Unworkable
        return self._left.pop()

    def _expression(self, level: int = 0) -> Node:
        tree = self._signed()
        while self._next_is(Token.OP_IN) and _BINDING.get(self._left[-1].value, -1) >= level:
            sign = self._take().value
            tree = Call(sign, (tree, self._expression(_BINDING[sign] + 1)))
        return tree

    def _signed(self) -> Node:
        """A sign binds tighter than a power: in a spreadsheet, -2^2 is 4."""
        if self._next_is(Token.OP_PRE):
            negative = self._take().value == "-"
            return Call("-", (0.0, self._signed())) if negative else self._signed()
        tree = self._term()
        while self._next_is(Token.OP_POST):
            self._take()
            tree = Call("/", (tree, 100.0))
        return tree

    def _term(self) -> Node:
        token = self._take()
        if token.type == Token.OPERAND:
            return self._operand(token)
        if token.subtype != Token.OPEN or token.type == Token.ARRAY:
            raise Unworkable
        inside = tuple(self._arguments())
        if token.type == Token.FUNC:
            return Call(_function(token), inside)
        if len(inside) != 1:
            raise Unworkable
        return inside[0]

    def _arguments(self) -> Iterator[Node]:
        if self._left and self._left[-1].subtype != Token.CLOSE:
            yield self._expression()
        while (token := self._take()).subtype != Token.CLOSE:
            if token.type != Token.SEP:
                raise Unworkable
            yield self._expression()

    def _operand(self, token: Token) -> Node:
        if token.subtype == Token.NUMBER:
            return float(token.value)
        if token.subtype == Token.TEXT:
            return str(token.value[1:-1].replace('""', '"'))
        if token.subtype == Token.LOGICAL:
            return bool(token.value == "TRUE")
        if token.subtype == Token.RANGE and (area := self._resolve(token.value)):
            return area
        raise Unworkable


def parsed(text: str, resolve: Resolver) -> Formula:
    try:
        tokens = [token for token in Tokenizer(text).items if token.type != Token.WSPACE]
    except (TokenizerError, IndexError):  # the latter for a bracket that was never opened
        return Formula(None, None)
    called = {_function(t) for t in tokens if (t.type, t.subtype) == (Token.FUNC, Token.OPEN)}
    areas = [resolve(token.value) for token in tokens if token.subtype == Token.RANGE]
    # A colon in a function's name is a range with a computed end, as in A1:INDEX(...).
    anywhere = None in areas or any(name in _READS_ANYWHERE or ":" in name for name in called)
    try:
        tree = _Parser(tokens, resolve).whole()
    except (Unworkable, RecursionError):
        tree = None
    return Formula(tree, None if anywhere else tuple(filter(None, areas)), bool(called & _VOLATILE))
