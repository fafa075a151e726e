"""A sheet whose cards are played from their text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from evenhand import Array, CardSheet, Cell, InputError, Picture, column, words
from evenhand_plugins.card_frames import phrases
from evenhand_plugins.card_frames.program import Compiler
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.language import Language, Unread, rewritten
from evenhand_plugins.card_frames.text.meaning import Effect, Figure, Meaning, all_effects
from evenhand_plugins.card_frames.text.vocabulary import Vocabulary
from evenhand_plugins.card_frames.text.wording import Wording
from evenhand_plugins.card_frames.workbook import HELP, RULES, options_of, write_workbook

BLANK = -1
LONGEST_NAME = 4  # words; more make a sentence
NO_FACTION = ("", "-", "neutral", "unaligned", "none", "colourless", "colorless")
_MAY_BE_ZERO = ("attack given", "health given", "summoned attack", "limit", "cards kept")


@dataclass(frozen=True)
class Knob:
    """A value that a study may change: a cell's number, or the `figure`th in its text."""

    card: int
    column: str
    cell: Cell
    figure: int | None = None


@dataclass(frozen=True)
class Fault:
    column: str
    cause: str
    nearest: str = ""


NO_COST = -1


class Face(NamedTuple):
    """What is written on a card."""

    name: str
    cost: int
    faction: str
    heading: str
    body: str


class Faces(CardSheet):
    cost, faction = column.number(), column.label()
    heading, body = column.text(), column.text()


class TextSheet(CardSheet):
    """A game adds its columns, and the methods here that raise `NotImplementedError`."""

    side_sheets = (RULES, phrases.SHEET, HELP)
    other_suffixes = (".xlsx",)
    has_creatures: ClassVar[bool]
    usual_tags: ClassVar[Sequence[str]] = ()
    """A text may name these even if no card has them."""
    wordings: ClassVar[Sequence[str]]
    """One of each kind that the game understands."""
    text_columns: ClassVar[Mapping[str, int]]
    """Each with when its effects happen, unless it says."""

    language: Language
    own_phrases: dict[str, str]
    left_out: Sequence[str] = ()
    _options: Sequence[Sequence[object]] = ()
    _knobs: Sequence[Knob] = ()
    _faces: tuple[object, list[Face]] = None, []

    def tags(self, card: int) -> list[str]:
        raise NotImplementedError

    def check_numbers(self, card: int) -> Iterator[Fault]:
        raise NotImplementedError

    def objections(self, card: int) -> Iterator[Fault]:
        """To a card whose text has been read, if this game cannot play it."""
        raise NotImplementedError

    def number_knobs(self, card: int) -> Iterator[Knob]:
        raise NotImplementedError

    def heading(self, card: int) -> str:
        """What is printed above its text."""
        raise NotImplementedError

    def column_effects(self, card: int) -> list[m.Ability]:
        return []

    def is_creature(self, card: int) -> bool:
        return False

    def faction_of(self, card: int) -> str:
        word = self.entries("faction")[card]
        return "" if word.casefold() in NO_FACTION else word

    @classmethod
    def read(cls, path: Path, game: Any) -> Self:
        sheet = super().read(path, game)
        sheet._options, cards = options_of(game), range(len(sheet.names))
        sheet.own_phrases = phrases.phrases_in(sheet.sides.get(phrases.SHEET, ()), path)
        sheet.own_phrases |= phrases.read_phrases(game.phrases) if game.phrases else {}
        resources = tuple(filter(None, map(str.strip, game.resources.casefold().split(","))))
        if len(resources) > m.MOST_OWN:
            raise InputError(f"there are {len(resources)} resources", f"Keep {m.MOST_OWN}.")
        sheet.language = Language(Vocabulary(cls.has_creatures), sheet.own_phrases)  # for types
        tags = tuple(
            sorted({*cls.usual_tags, *(tag for card in cards for tag in sheet.tags(card))})
        )
        vocabulary = Vocabulary(cls.has_creatures, tuple(sheet.names), tags, resources)
        sheet.language = Language(vocabulary, sheet.own_phrases)
        sheet = sheet._understood(game.leave_out)
        cards = range(len(sheet.names))
        faults = [
            sheet.error(c, f.column, f.cause, f.nearest)
            for c in cards
            for f in sheet.check_numbers(c)
        ]
        if faults:
            raise InputError.together(faults)
        sheet._knobs = [knob for card in cards for knob in sheet._knobs_of(card)]
        return sheet

    def _read(self, card: int, name: str) -> Meaning:
        text = self.entries(name)[card]
        return self.language.read(text if any(map(str.isalnum, text)) else "")

    def meaning(self, card: int) -> Meaning:
        keywords, abilities = 0, self.column_effects(card)
        for name, usual in self.text_columns.items():
            found = self._read(card, name)
            keywords |= found.keywords
            abilities += [
                replace(each, trigger=usual) if each.trigger == m.PLAYED else each
                for each in found.abilities
            ]
        return Meaning(keywords, tuple(abilities))

    def effects(self, card: int) -> list[Effect]:
        return [e for ability in self.meaning(card).abilities for e in all_effects(ability.effects)]

    def _faults(self, card: int) -> list[Fault]:
        found = []
        for name in self.text_columns:
            try:
                self._read(card, name)
            except Unread as unread:
                for sentence, why in unread.sentences:
                    (nearest,) = get_close_matches(sentence, self.wordings, 1, 0)
                    cause = f"'{sentence}' {why or 'is not understood'}"
                    found.append(Fault(name, cause, "" if why else nearest))
        if found:
            return found
        meaning = self.meaning(card)
        named = [each.of for each in meaning.abilities]
        named += [s for e in self.effects(card) for s in (e.on, e.count.of if e.count else None)]
        gone = {each.card for each in named if each and each.card} - set(self.names)
        return [Fault("text", f"it needs {name}") for name in sorted(gone)] or [
            *self.objections(card)
        ][:1]

    def _understood(self, leave_out: bool) -> Self:
        sheet = self
        while faults := {c: found for c in range(len(sheet.names)) if (found := sheet._faults(c))}:
            if not leave_out or len(faults) == len(sheet.names):
                raise sheet._refusal(faults)
            gone = [*sheet.left_out, *(sheet.names[card] for card in faults)]
            sheet = sheet.without(faults)
            sheet.left_out = gone
        return sheet

    def _refusal(self, faults: Mapping[int, list[Fault]]) -> InputError:
        lines = [f"{len(faults)} of its {len(self.names)} cards cannot be played as written:"]
        for card, some in faults.items():
            for fault in some:
                place = self.error(card, fault.column, "", "").place
                nearest = f". The nearest wording is '{fault.nearest[:-1]}'" * bool(fault.nearest)
                lines.append(f"- {self.names[card]}, {place}: {fault.cause}{nearest}.")
        fix = (
            f"\nReword them. Or say what your phrases mean, in a sheet named {phrases.SHEET} or"
            " with --set phrases=FILE. Or play without them: --set leave_out=true."
        )
        return InputError("\n".join(lines)[:-1], fix, self.table.path if self.table else None)

    def knob(self, card: int, name: str, low: int, high: int) -> Knob:
        own = self.entries(name)[card]
        cell = Cell(self.names[card], self.title(name), min(low, own), max(high, own), 1)
        return Knob(card, name, cell)

    def _knobs_of(self, card: int) -> Iterator[Knob]:
        yield from self.number_knobs(card)
        roles: list[str] = []
        for name in self.text_columns:
            for number, figure in enumerate(self._read(card, name).figures):
                if figure.value and figure.role.islower():  # the others repeat a column
                    roles.append(role := f"{self.title(name)}: {figure.role}")
                    title = role if roles.count(role) == 1 else f"{role} {roles.count(role)}"
                    low = 0 if figure.role in _MAY_BE_ZERO else 1
                    high = min(max(2 * figure.value, figure.value + 2), m.LARGEST)
                    yield Knob(card, name, Cell(self.names[card], title, low, high, 1), number)

    def cells(self) -> list[Cell]:
        return [knob.cell for knob in self._knobs]

    def _value(self, knob: Knob) -> int:
        if knob.figure is None:
            return self.entries(knob.column)[knob.card]
        return self._read(knob.card, knob.column).figures[knob.figure].value

    def values(self) -> Array:
        return np.array([self._value(knob) for knob in self._knobs], float)

    def with_values(self, values: Array) -> Self:
        entries: dict[str, list[Any]] = {}
        numbers: dict[tuple[int, str], dict[Figure, int]] = {}
        for place in np.flatnonzero(np.rint(values) != self.values()).tolist():
            knob, value = self._knobs[place], min(max(round(values[place]), 0), m.LARGEST)
            name = knob.column if knob.figure is not None else "text"
            figures = self._read(knob.card, name).figures
            if knob.figure is None:
                entries.setdefault(knob.column, list(self.entries(knob.column)))[knob.card] = value
            chosen = (
                [figures[knob.figure]]
                if knob.figure is not None
                else [figure for figure in figures if figure.role == knob.column.capitalize()]
            )
            numbers.setdefault((knob.card, name), {}).update(dict.fromkeys(chosen, value))
        for (card, name), new in numbers.items():
            texts = entries.setdefault(name, list(self.entries(name)))
            texts[card] = rewritten(texts[card], new)
        return self.edited(entries)

    def changes(self, before: Self) -> list[str]:
        if before.names != self.names or before.cells() != self.cells():
            return super().changes(before)
        found = []
        for knob, old, new in zip(self._knobs, before.values(), self.values(), strict=True):
            if old != new and knob.figure is None:
                found.append(knob.cell.changed(old, new))
            elif old != new:
                was, now = (each.entries(knob.column)[knob.card] for each in (before, self))
                found.append(f"{knob.cell.row}: write “{now}” in place of “{was}”")
        return list(dict.fromkeys(found))

    def describe(self) -> dict[str, Any]:
        vocabulary = self.language.vocabulary
        own = [vocabulary.card_names, vocabulary.tag_names, vocabulary.own_resources]
        return super().describe() | {"phrases": self.own_phrases, "words": [*map(list, own)]}

    @classmethod
    def restore(cls, described: dict[str, Any], game: object) -> Self:
        sheet = super().restore(described, game)
        cards, tags, resources = map(tuple, described["words"])
        vocabulary = Vocabulary(cls.has_creatures, cards, tags, resources)
        sheet.own_phrases = described["phrases"]
        sheet.language = Language(vocabulary, sheet.own_phrases)
        return sheet

    def compiled(self) -> Compiler:
        cards = range(len(self.names))
        return Compiler([*map(self.meaning, cards)], self.names, [*map(self.tags, cards)])

    def understood(self, card: int) -> str:
        return Wording(self.language.vocabulary).card(self.meaning(card), self.is_creature(card))

    def notes(self) -> list[str]:
        cards = enumerate(self.names)
        said = ((name, filter(None, (self.heading(c), self.understood(c)))) for c, name in cards)
        lines = (f"{name}: {'. '.join(parts) or 'Nothing.'}" for name, parts in said)
        return [*super().notes(), "The cards, as they are played:", *lines]

    def warnings(self) -> list[str]:
        found = []
        if gone := self.left_out:
            verb = "is" if len(gone) == 1 else "are"
            left = f"{words.counted(len(gone), 'card')} {verb} not understood, and left out"
            found.append(f"{left}: {', '.join(gone)}.")
        if not any(self.entries("text")) and (unread := self._prose_columns()):
            found.append(f"The column '{unread[0]}' is not played. If it should be, title it Text.")
        return [*found, *super().warnings()]

    def _prose_columns(self) -> list[str]:
        """Those that the game does not read, and that may hold the cards' text."""
        read = {self.title(name) for name in self.text_columns}
        return [
            each.name
            for each in (self.table.columns if self.table else ())
            if each.name not in read
            and any(len(text.split()) > LONGEST_NAME for text in each.texts)
        ]

    def body(self, card: int) -> str:
        """The designer's own words, where they say it all."""
        others = [name for name in self.text_columns if name != "text" and self.entries(name)[card]]
        whole = not (others or self.column_effects(card))
        return self.entries("text")[card] if whole else self.understood(card)

    def _own_faces(self) -> list[Face]:
        return [
            Face(name, max(cost, 0), self.faction_of(card), self.heading(card), self.body(card))
            for card, (name, cost) in enumerate(zip(self.names, self.entries("cost"), strict=True))
        ]

    def pictures(self, game: object) -> dict[str, Picture]:
        faces = self._own_faces()
        entries = {field: [getattr(face, field) for face in faces] for field in Face._fields[1:]}
        return Faces(self.names, entries).pictures(None)

    def more_faces(self) -> list[Face]:
        """Those of cards that are not in the sheet."""
        return []

    def all_faces(self) -> list[Face]:
        """By number. They are kept, as a replay draws them at every step."""
        if self._faces[0] is not self:
            self._faces = self, [*self._own_faces(), *self.more_faces()]
        return self._faces[1]

    def write(self, path: Path) -> None:
        if path.suffix.lower() == ".xlsx" and self.suffix.lower() != ".xlsx" and self.table:
            write_workbook(path, self.table, self._options, self.own_phrases, self.wordings)
        else:
            super().write(path)
