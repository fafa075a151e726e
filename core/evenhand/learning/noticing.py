"""Choosing the senses, from readings of random games.

It finds the fields that change, those that belong to a seat, sets of bits, piles with the number
that counts them, and what each seat cannot see. A wrong guess costs strength and no more: the bot
only ever reads a state that has been redealt for its seat.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from evenhand.learning import senses
from evenhand.learning.columns import Column
from evenhand.learning.senses import FIRST_WORD, Sense, Senses, View
from evenhand.protocol.records import Array
from evenhand.protocol.streams import MAX_SEATS

STALE = 0x5B
"""The byte that fills a surveyed state's uncleared fields, to show which are read unwritten."""
MOSTLY_LUCK = 0.3  # the share of a number's variance that a redeal may cause, if it is to be read
WIDEST_NUMBER, SHORT_PILE, FEW_VALUES = 255, 8, 8
MOST_BINS, ROOMY = (192, 32, 8), 24_000  # the first that gives no more rows than this is used
UNEVEN_JUMPS = 1.8  # the deviation of their sizes, in powers of two
_FLOAT = np.dtype("float64")


@dataclass(frozen=True)
class Samples:
    """Each array has a reading for each sample, as bytes."""

    before: Array
    after: Array
    """One action later."""
    redealt: Array
    viewers: Array

    def of(self, column: Column) -> tuple[Array, Array, Array]:
        end = column.offset + column.count * column.kind.itemsize
        kind = np.uint8 if column.kind.kind == "b" else column.kind
        before, after, redealt = (
            np.ascontiguousarray(each[:, column.offset : end]).view(kind)
            for each in (self.before, self.after, self.redealt)
        )
        return before, after, redealt

    def varies(self, column: Column) -> bool:
        before, after, _ = self.of(column)
        return bool((before != before[0]).any() or (after != before[0]).any())


def _worked_out(players: int) -> list[Column]:
    features = range(senses.MAX_FEATURES)
    return [
        Column((senses.TURN_NAME,), 8 * senses.TURN, _FLOAT),
        Column(("(evaluation)",), 8 * senses.EVALUATION, _FLOAT),
        *(Column(("(score)", s), 8 * (senses.SCORES + s), _FLOAT) for s in range(players)),
        *(
            Column((f"{senses.FEATURE_NAME} {n}",), 8 * (senses.FEATURES + n), _FLOAT)
            for n in features
        ),
    ]


def _by_seat(column: Column, samples: Samples, players: int) -> list[Column]:
    """An array with a row for each seat, as a column for each."""
    rows = column.shape[0] if column.shape else 0
    if not 1 < players <= rows <= MAX_SEATS or column.length_offset is not None:
        return [column]
    size = column.count // rows * column.kind.itemsize
    each = [
        replace(
            column, path=(*column.path, n), offset=column.offset + n * size, shape=column.shape[1:]
        )
        for n in range(rows)
    ]
    return [column] if any(map(samples.varies, each[players:])) else each


def _named(columns: Sequence[Column], players: int) -> dict[Column, tuple[str, int | None, int]]:
    """Each one's name, its seat, and its number among those of that name and seat."""
    highest: dict[tuple[str | int, ...], int] = {}
    for path in (column.path for column in columns):
        for depth, step in enumerate(path):
            if isinstance(step, int):
                highest[path[:depth]] = max(step, highest.get(path[:depth], 0))
    found, counts = {}, dict[tuple[str, int | None], int]()
    for column in columns:
        indexes = [(n, step) for n, step in enumerate(column.path) if isinstance(step, int)]
        seats = [step for n, step in indexes if highest[column.path[:n]] == players - 1 > 0]
        name = ".".join(step if isinstance(step, str) else "*" for step in column.path)
        key = (name, seats[0] if seats else None)
        found[column] = (*key, counts.get(key, 0))
        counts[key] = counts.get(key, 0) + column.count
    return found


def _counter(column: Column, numbers: Sequence[Column], samples: Samples) -> Column | None:
    """The number that says how much of an array is in use. A pile changes at its end."""
    if column.length_offset is not None:
        return Column((), column.length_offset, np.dtype("int64"))
    before, after, redealt = samples.of(column)
    changed = np.concatenate([before != after, before != redealt])
    events = changed.any(axis=1)
    ends = column.count - np.argmax(changed[events, ::-1], axis=1)
    best, best_share = None, 0.35
    for number in numbers if events.sum() >= 20 else ():
        had, has, _ = (each[:, 0] for each in samples.of(number))
        if had.min() >= 0 and 1 < had.max() <= column.count:
            was, now = np.concatenate([had, had])[events], np.concatenate([has, had])[events]
            share = np.mean((ends == was) | (ends == now))
            if share > best_share and np.mean(ends <= np.maximum(was, now)) > 0.75:
                best, best_share = number, share
    return best


def _viewers(one: Array, other: Array, viewers: Array, players: int) -> int:
    """The seats for which a number stays much the same in a redeal."""
    found = 0
    for seat in range(players):
        own, redealt = (np.nan_to_num(each[viewers == seat].astype(float)) for each in (one, other))
        if len(own) and np.mean((own - redealt) ** 2) / 2 <= MOSTLY_LUCK * np.var(own):
            found |= 1 << seat
    return found


def _form(kind: np.dtype) -> Literal["signed", "unsigned", "float"]:
    return "float" if kind.kind == "f" else "signed" if kind.kind == "i" else "unsigned"


def _scale(values: Array, most: int) -> tuple[float, float, int]:
    """The lowest bin, the step and the number of bins, with room for what good play reaches."""
    finite = values[np.isfinite(values)].astype(float)
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    whole = not (finite % 1).any()
    if whole and high - low < FEW_VALUES:
        return low, 1.0, int(high - low) + (2 if high - low > 1 else 1)
    high += (high - low) / 2
    if whole and high - low < most:
        return low, 1.0, int(high - low) + 1
    most = min(most, 48)
    return low, (high - low) / (most - 1) or 1.0, most


class _Noticer:
    def __init__(self, columns: Sequence[Column], samples: Samples, players: int) -> None:
        self._samples, self._players = samples, players
        moving = [column for column in columns if samples.varies(column)]
        split = [each for column in moving for each in _by_seat(column, samples, players)]
        self._named = _named([column for column in split if samples.varies(column)], players)
        whole = [column for column in self._named if column.kind.kind in "iu"]
        numbers = [column for column in whole if not column.shape]
        self._counters = {c: _counter(c, numbers, samples) for c in whole if len(c.shape) == 1}
        self._seen: dict[str, list[Array]] = {}
        for column, (name, _, _) in self._named.items():
            self._seen.setdefault(name, []).append(np.unique(self._in_use(column)))

    def _in_use(self, column: Column) -> Array:
        values = self._samples.of(column)[1]
        if counter := self._counters.get(column):
            return values[np.arange(column.count) < self._samples.of(counter)[1]]
        return values

    def senses(self, most_bins: int) -> Iterator[Sense]:
        for column, (name, owner, element) in self._named.items():
            seen = np.concatenate([each.astype(column.kind) for each in self._seen[name]])
            stale = np.frombuffer(bytes([STALE]) * column.kind.itemsize, column.kind)[0]
            counter = self._counters.get(column)
            if not column.zeroed and (stale in seen or (column.shape and not counter)):
                continue  # it may hold what another game left, or a redeal did not clear
            low, step, bins = _scale(seen, 1024 if counter else most_bins)
            like = Sense(
                name=name,
                owner=owner,
                element=element,
                viewers=0,
                bit=8 * column.offset,
                bits=8 * column.kind.itemsize,
                form=_form(column.kind),
                low=low,
                step=step,
                bins=bins,
            )
            found = (
                self._pile(column, counter, like) if counter else self._numbers(column, like, seen)
            )
            yield from (sense for sense in found if sense.viewers)

    def _numbers(self, column: Column, like: Sense, seen: Array) -> Iterator[Sense]:
        before, after, redealt = self._samples.of(column)
        viewers, players = self._samples.viewers, self._players
        wide = like.form != "float" and int(seen.max()) - int(seen.min()) > WIDEST_NUMBER
        size = (int(np.bitwise_or.reduce(seen)) % 2**like.bits).bit_length() if wide else 0
        # A number moves by amounts of much the same size. A set of bits does not.
        jumps = np.log2(np.abs((after - before)[after != before].astype(float)) + 1e-9)
        only_bits = wide and len(jumps) > 0 and np.std(jumps) > UNEVEN_JUMPS
        for index in np.flatnonzero(((before != before[0]) | (after != before[0])).any(axis=0)):
            own, other = before[:, index], redealt[:, index]
            place = {"bit": like.bit + int(index) * like.bits, "element": like.element + int(index)}
            if not only_bits:
                yield like.model_copy(
                    update=place | {"viewers": _viewers(own, other, viewers, players)}
                )
            if wide:
                by_bit = [
                    _viewers(own >> n & 1, other >> n & 1, viewers, players) for n in range(size)
                ]
                shown = [
                    sum((v >> seat & 1) << n for n, v in enumerate(by_bit))
                    for seat in range(players)
                ]
                keys = {"view": "bits", "size": size, "bits": 1, "bins": 1, "low": 1, "step": 1}
                seeing = sum(1 << seat for seat in range(players) if shown[seat])
                yield like.model_copy(update=place | keys | {"shown": shown, "viewers": seeing})

    def _pile(self, column: Column, counter: Column, like: Sense) -> Iterator[Sense]:
        before, _, redealt = self._samples.of(column)
        had, _, has = self._samples.of(counter)
        places, least = np.arange(column.count), np.iinfo(column.kind).min
        own, other = np.where(places < had, before, least), np.where(places < has, redealt, least)
        longest = int(self._samples.of(counter)[1].max())
        differs: dict[View, Array] = {"bag": (np.sort(own) != np.sort(other)).any(axis=1)}
        differs["places" if longest <= SHORT_PILE else "top"] = (own != other).any(axis=1)
        size = min(column.count, 2 * max(longest, 1))
        length = {"length_bit": 8 * counter.offset, "length_bits": 8 * counter.kind.itemsize}
        for view, different in differs.items():
            viewers = 0
            for seat in range(self._players):
                mine = different[(self._samples.viewers == seat) & (had[:, 0] > 0)]
                if len(mine) and mine.mean() <= MOSTLY_LUCK:
                    viewers |= 1 << seat
            own_keys = {"view": view, "viewers": viewers, "size": size, "element": like.element}
            yield like.model_copy(update=own_keys | length)


def _commonest(words: Array) -> int:
    values, counts = np.unique(words, return_counts=True)
    return int(values[np.argmax(counts)])


def _compacted(found: list[Sense], samples: Samples, players: int) -> Senses:
    """With a reading that has only the words in use."""
    piles = [sense for sense in found if sense.is_pile]
    used = {pile.length_bit // 64 for pile in piles}
    for sense in found:
        used.update(range(sense.bit // 64, math.ceil((sense.bit + sense.bits * sense.size) / 64)))
    words = sorted(used)
    place = {word: number for number, word in enumerate(words)}
    usual = [_commonest(samples.before.view(np.int64)[:, word]) for word in words]
    for sense in found:
        sense.bit = place[sense.bit // 64] * 64 + sense.bit % 64
    for pile in piles:
        pile.length_bit = place[pile.length_bit // 64] * 64 + pile.length_bit % 64
        usual[pile.length_bit // 64] = 0  # so that every card gets its row
    each = sorted(found, key=lambda sense: (sense.is_pile, sense.bit))
    return Senses(players=players, source=words, usual=usual, each=each)


def noticed(columns: Sequence[Column], samples: Samples, players: int) -> Senses:
    """The columns are placed in the state. If they are too many, the last are left out."""
    start, placed = 8 * FIRST_WORD, _worked_out(players)
    for column in columns:
        length = None if column.length_offset is None else start + column.length_offset
        placed.append(replace(column, offset=start + column.offset, length_offset=length))
    noticer = _Noticer(placed, samples, players)
    for most_bins in MOST_BINS:
        found = list(noticer.senses(most_bins))
        if players * sum(sense.rows for sense in found) <= ROOMY:
            break
    fitting = np.cumsum([players * sense.rows for sense in found]) <= senses.MAX_STATE_ROWS
    return _compacted(found[: min(int(fitting.sum()), senses.MAX_SENSES)], samples, players)
