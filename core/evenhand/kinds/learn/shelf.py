"""Bots that nobody asked to keep: trained when they are first needed, and kept in the cache."""

import os
import zlib
from contextlib import suppress

from evenhand.engine.bridge import table_for
from evenhand.engine.bringing import mixed_tables, practice_decks
from evenhand.engine.cache import cache_folder, one_at_a_time
from evenhand.files import write_bytes
from evenhand.learning.knowledge import Knowledge
from evenhand.learning.saving import packed, unpacked
from evenhand.learning.training import Trainer
from evenhand.pipeline.keys import extended_key
from evenhand.pipeline.sources import core_sources
from evenhand.pipeline.workflow import usable_cores
from evenhand.progress import Progress
from evenhand.protocol.game import Game


def trained_once(game: Game, seed: int, amount: float) -> Knowledge:
    decks = practice_decks(game)
    key = extended_key(core_sources().digest, [game, game.design, decks, seed, amount])
    folder = cache_folder() / f"learned-{key}"
    path = folder / "knowledge"
    with suppress(OSError):  # a cache that is full or read-only costs only time
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # pruning goes by last use
    with one_at_a_time(folder):
        with suppress(OSError, ValueError, zlib.error):
            return unpacked(path.read_bytes())
        table = table_for(game)
        tables = mixed_tables(table, decks, seed) if decks else None
        trainer = Trainer(table, seed, amount, tables=tables)
        knowledge = trainer.run(cores=usable_cores(), progress=Progress("Training a bot"))
        with suppress(OSError):
            write_bytes(path, packed(knowledge))
    return knowledge
