"""Random games, from which the learner finds what there is to notice."""

from typing import Any

import numpy as np

from evenhand.engine.bringing import Tables
from evenhand.engine.runner import BLOCK, blocks
from evenhand.engine.stepping import Play
from evenhand.errors import InputError
from evenhand.learning.classroom import Desk
from evenhand.learning.columns import Column, record_columns
from evenhand.learning.knowledge import network_for
from evenhand.learning.noticing import STALE, Samples, noticed
from evenhand.learning.pupil import AFTER, BEFORE, REDEALT
from evenhand.learning.senses import FIRST_WORD, MAX_WORDS, Senses
from evenhand.learning.shapes import Shape, shape_of
from evenhand.protocol.copying import copied
from evenhand.protocol.game import FeaturedGame, Game, no_trials, why_not_learnable
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.records import Packed, class_of, layout
from evenhand.protocol.rules import overrides
from evenhand.protocol.streams import derive, stream

SAMPLES, MOST_WORDS, SAMPLES_PER_GAME = 6000, 6_000_000, 12
PILOT_GAMES, EXAMPLE_GAMES = 8, 100
PLAIN_ACTIONS = 60_000  # the most that a survey plays in Python


def check_learnable(game: Game) -> None:
    if error := no_trials(game):
        raise error
    if cause := why_not_learnable(game):
        raise InputError(cause, "Add redeal(); if nothing is hidden, it need do nothing.")


def _plain_shape(table: Game, seed: int, tables: Tables | None) -> Shape:
    examples, rng, actions = [], stream(seed, "examples"), 0
    for number in range(EXAMPLE_GAMES):
        play = Play(tables(number) if tables else table, derive(seed, "examples"), number)
        while moves := play.moves:
            if rng.below(1 + len(play.actions) // SAMPLES_PER_GAME) == 0:
                examples.append(copied(play.state, {}))
            play.advance(rng.choice(moves))
        examples.append(play.state)
        if (actions := actions + len(play.actions)) > PLAIN_ACTIONS:
            break
    return shape_of(examples)


def _mark_stale(blank: Packed, columns: list[Column]) -> None:
    for column in columns:
        if not column.zeroed:
            blank._bytes[column.offset :][: column.count * column.kind.itemsize] = STALE


def _samples(desk: Desk, words: int, seed: int, tables: Tables | None) -> Samples:
    pupil, key, size = desk.pupil, derive(seed, "survey"), 1 + 3 * words
    pupil.surveying = True
    desk.play(key, 0, PILOT_GAMES)
    wanted, length = min(SAMPLES, MOST_WORDS // size), max(1, pupil.actions / PILOT_GAMES)
    games = wanted / min(length, SAMPLES_PER_GAME)
    if not isinstance(desk.table, Packed):
        games = max(PILOT_GAMES, min(games, PLAIN_ACTIONS / length))
    pupil.sampling, out = wanted / games / length, np.zeros(wanted * size, np.int64)
    for first, count in blocks(PILOT_GAMES, round(games), 1 if tables else BLOCK):
        desk.table = tables(first) if tables else desk.table
        desk.play(key, first, count, out)
    rows = out.reshape(wanted, size)[: max(1, pupil.samples)]  # a game may have no move at all
    readings = rows[:, 1:].reshape(len(rows), 3, words)
    before, after, redealt = (
        np.ascontiguousarray(readings[:, n]).view(np.uint8) for n in (BEFORE, AFTER, REDEALT)
    )
    return Samples(before, after, redealt, viewers=rows[:, 0])


def surveyed(table: Game, seed: int, tables: Tables | None = None) -> tuple[Senses, Shape | None]:
    cls = class_of(table)
    state_class: Any = type(table).state
    shape = None if is_kernel(cls) else _plain_shape(table, seed, tables)
    columns = list(shape.columns() if shape else record_columns(state_class))
    size = shape.words if shape else layout(state_class).size // 8
    size = min(size, MAX_WORDS - FIRST_WORD)
    columns = [c for c in columns if c.offset + c.count * c.kind.itemsize <= 8 * size]
    usual = [0] * (FIRST_WORD + size)
    network = network_for(
        Senses(players=table.players, source=[*range(len(usual))], usual=usual, each=[])
    )
    network.reads_evaluation, network.reads_scores = overrides(cls, "evaluate"), table.running_score
    network.reads_features = isinstance(table, FeaturedGame)
    desk = Desk(table, network, shape)
    if isinstance(desk.blank, Packed):
        _mark_stale(desk.blank, columns)
    samples = _samples(desk, len(usual), seed, tables)
    return noticed(columns, samples, table.players), shape
