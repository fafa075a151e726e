"""The compiled form of `Senses`, which turns readings into lists of rows."""

import numpy as np

from evenhand.engine.lanes import lowest_bit
from evenhand.learning.columns import signed
from evenhand.learning.senses import FIRST_WORD, MAX_SENSES, MAX_WORDS, Sense, Senses
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.streams import MAX_SEATS

MAX_ROWS_LISTED = 1 << 17
NUMBER, BITS, BAG, PLACES, TOP = range(5)
_VIEWS = {"number": NUMBER, "bits": BITS, "bag": BAG, "places": PLACES, "top": TOP}


class Rows(Record):
    """A list of rows. One that a move takes away is listed as its complement, `~row`."""

    count: int
    items = array("int32", MAX_ROWS_LISTED)

    def append(self, row: int, wanted: bool) -> None:
        # With no branch, as none could be predicted.
        self.items[self.count & (MAX_ROWS_LISTED - 1)] = row
        self.count += wanted & (self.count < MAX_ROWS_LISTED - 1)


class Cell(Record):
    """One sense."""

    seen_as: int
    bit: int
    bits: int
    mask: int
    sign: int
    is_float: bool
    low: float
    per_step: float
    bins: int
    usual_bin: int
    first_row: int
    size: int
    length_bit: int
    length_mask: int
    shown = array("int64", MAX_SEATS)
    """For each seat, the bits that it sees of the word in which this starts."""

    def bin_at(self, reading: Array, place: int) -> int:
        bit = self.bit + place * self.bits
        whole = (reading[bit >> 6] >> (bit & 63) & self.mask ^ self.sign) - self.sign
        if not self.is_float:
            value = float(whole)
        elif self.bits == 64:
            value = float(np.int64(whole).view(np.float64))
        else:
            value = float(np.int32(whole).view(np.float32))
        steps = (value - self.low) * self.per_step + 0.5
        return int(min(steps, self.bins - 1.0) if steps > 0 else 0.0)

    def length(self, reading: Array) -> int:
        length = reading[self.length_bit >> 6] >> (self.length_bit & 63) & self.length_mask
        return int(max(0, min(length, self.size)))

    def compare_number(self, old: Array, new: Array, first: int, out: Rows) -> None:
        was, now = self.bin_at(old, 0), self.bin_at(new, 0)
        out.append(~(first + was), (was != now) & (was != self.usual_bin))
        out.append(first + now, (was != now) & (now != self.usual_bin))

    def compare_bits(self, changed: int, unusual: int, first: int, out: Rows) -> None:
        """A bit has its row while it is not as usual."""
        while changed:
            bit = lowest_bit(changed)
            out.append((first + bit - (self.bit & 63)) ^ ((unusual >> bit & 1) - 1), True)
            changed ^= changed & -changed

    def compare_pile(self, old: Array, new: Array, first: int, out: Rows) -> None:
        had, has = self.length(old), self.length(new)
        if self.seen_as == TOP:
            self.compare_cards(old, had - 1, new, has - 1, first, out)
            return
        place, both = 0, min(had, has)
        stride = self.bins if self.seen_as == PLACES else 0
        word, per_word = self.bit >> 6, 64 >> lowest_bit(self.bits)
        while place < both and old[word] == new[word]:
            word, place = word + 1, place + per_word
        skipped = (self.bit & 63) >> lowest_bit(self.bits)
        for place in range(max(0, min(place - skipped, both)), max(had, has)):  # noqa: B020
            was, now = place if place < had else -1, place if place < has else -1
            self.compare_cards(old, was, new, now, first + place * stride, out)

    def compare_cards(
        self, old: Array, old_place: int, new: Array, new_place: int, first: int, out: Rows
    ) -> None:
        was = self.bin_at(old, old_place) if old_place >= 0 else -1
        now = self.bin_at(new, new_place) if new_place >= 0 else -1
        out.append(~(first + was), (was != now) & (was >= 0))
        out.append(first + now, (was != now) & (now >= 0))


class Eye(Record):
    words: int
    facts: int
    """How many of a reading's first words are facts."""
    first_pile: int
    count: int
    source = array("int64", MAX_WORDS)
    usual = array("int64", MAX_WORDS)
    first_in_word = array("int32", MAX_WORDS + 1)
    cells = array(Cell, MAX_SENSES)

    def compare(self, old: Array, new: Array, seat: int, first_row: int, out: Rows) -> None:
        """List the rows by which one reading differs from another, in all that a seat sees."""
        for word in range(self.words):
            if old[word] == new[word]:
                continue
            for number in range(self.first_in_word[word], self.first_in_word[word + 1]):
                cell = self.cells[number]
                changed, first = (
                    (old[word] ^ new[word]) & cell.shown[seat],
                    first_row + cell.first_row,
                )
                if cell.seen_as == BITS:
                    cell.compare_bits(changed, new[word] ^ self.usual[word], first, out)
                elif changed:
                    cell.compare_number(old, new, first, out)
        for number in range(self.first_pile, self.count):
            cell = self.cells[number]
            if cell.shown[seat]:
                cell.compare_pile(old, new, first_row + cell.first_row, out)


def _fill(cell: Cell, sense: Sense, players: int) -> None:
    for name in ("bit", "bits", "low", "bins", "size", "length_bit"):
        setattr(cell, name, getattr(sense, name))
    cell.mask, cell.length_mask = (signed(2**bits - 1) for bits in (sense.bits, sense.length_bits))
    cell.sign = 2 ** (sense.bits - 1) if sense.form != "unsigned" and sense.bits < 64 else 0
    cell.seen_as, cell.is_float = _VIEWS[sense.view], sense.form == "float"
    cell.per_step = 1 / sense.step
    for seat in range(players):
        shown = sense.shown[seat] % 2**sense.size if sense.view == "bits" else 2**sense.bits - 1
        cell.shown[seat] = signed(shown << sense.bit % 64) * (sense.viewers >> seat & 1)


def open_eye(eye: Eye, senses: Senses) -> None:
    """Fill a blank one."""
    eye.words, eye.count = len(senses.source), len(senses.each)
    eye.source[: eye.words], eye.usual[: eye.words] = senses.source, senses.usual
    eye.facts = sum(word < FIRST_WORD for word in senses.source)
    words = [sense.bit // 64 for sense in senses.each if not sense.is_pile]
    eye.first_pile = len(words)
    eye.first_in_word[1 : eye.words + 1] = np.cumsum(np.bincount(words, minlength=eye.words))
    row = 0
    for sense, cell in zip(senses.each, eye.cells, strict=False):
        _fill(cell, sense, senses.players)
        cell.first_row, row = row, row + sense.rows
        cell.usual_bin = cell.bin_at(eye.usual, 0) if sense.view == "number" else -1
