"""What a study of choices is asked: their pilot, which are given, and their games."""

from collections.abc import Callable

import numpy as np

from evenhand.engine.runner import Runner, affordable, seconds_per_game
from evenhand.errors import InputError, about
from evenhand.kinds.learn.bot import Learned
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.settings import ChoiceKeys
from evenhand.kinds.metagame.simulator import Simulator, Version
from evenhand.kinds.metagame.standings import Entry
from evenhand.kinds.metagame.venues import Venue, venue_for
from evenhand.learning.costs import USUAL_SECONDS
from evenhand.loading.decks import MAX_DECKS, STOCK_NAME, deck_files, load_decks
from evenhand.loading.plugins import load_bot
from evenhand.pipeline.run import Run
from evenhand.protocol.bot import peeking_warnings
from evenhand.protocol.game import LEARNED, DeckGame, Game, usual_bot, why_not_learnable
from evenhand.protocol.match import Match
from evenhand.protocol.pool import Deck, faults_in, listed_cards
from evenhand.protocol.records import Array

BUILDERS_BOT = f"{LEARNED}:training=1"  # it has any deck to learn, and not one
SEARCH_SECONDS, TABLE_SECONDS = 12, 40
FEW_DECKS = 12  # a pool with no more is listed, and not searched
PILOT_GAMES = 40


class Brief:
    """Building it checks every setting. `games` gives each version of the game."""

    def __init__(self, run: Run, keys: ChoiceKeys, games: Callable[[Version], Game]) -> None:
        self.keys, self._folder, self._length = keys, run.folder, float(run.game.usual_length)
        self.venue = venue = venue_for(run.game, keys)
        self._check_keys()
        self.named = self._named(venue)
        every = (
            None
            if keys.decks
            else venue.space.every(MAX_DECKS if venue.space.size == 1 else FEW_DECKS)
        )
        self.builds = keys.build if keys.build is not None else every is None and not keys.decks
        if not (self.builds or keys.decks):
            self.named = self._listed(every)
        if not self.builds and len(self.named) < 2:
            with about("decks"):
                fix = "Name two or more, or add `build: true` to have players build others."
                raise InputError("there is only one choice", fix)
        game = venue.game
        learns = self.builds and not why_not_learnable(game)
        self.bot = keys.bot or (BUILDERS_BOT if learns else usual_bot(game))
        own = [spec for spec in [usual_bot(game)] if spec not in (LEARNED, Game.default_bot)]
        specs = own if keys.compare_bots is None else keys.compare_bots
        self.others = [spec for spec in dict.fromkeys(specs) if spec != self.bot]
        self.bots = {}
        for key, spec in [("bot", self.bot), *(("compare_bots", spec) for spec in self.others)]:
            with about(key):
                self.bots[spec] = load_bot(spec, game, run.folder)
        files = [path for spec in keys.decks or () for path in deck_files(spec, run.folder)]
        run.depends_on(self.bots.values(), files, self.named)
        self.simulator = Simulator(run, lambda each: venue_for(games(each), keys), self.bots)

    def _check_keys(self) -> None:
        keys = self.keys
        for key in ("choices",) if keys.pick is None else ("decks", "build"):
            if getattr(keys, key):
                with about(key):
                    if keys.pick is None:
                        raise InputError("these go with `pick`", "Name the choices under `decks`.")
                    raise InputError("this does not go with `pick`", "List values as `choices`.")

    def _named(self, venue: Venue) -> list[Deck]:
        if not self.keys.decks:
            return []
        assert isinstance(venue.game, DeckGame)
        with about("decks"):
            return list(dict.fromkeys(load_decks(self.keys.decks, venue.game, self._folder)))

    def _listed(self, every: Array | None) -> list[Deck]:
        if every is None:
            with about("build"):
                raise InputError("the pool has too many decks to list", "Name some under `decks`.")
        lists = [listed_cards(self.venue.pool, deck.tolist()) for deck in every]
        names = (", ".join(f"{n} {k}" if n > 1 else k for k, n in each.items()) for each in lists)
        return [Deck(name, tuple(deck.tolist())) for name, deck in zip(names, every, strict=True)]

    def given(self, venue: Venue) -> list[Entry]:
        """In some version of the game. A deck that it no longer allows is mended."""
        own, entries = self.venue.pool, []
        for deck in self.named:
            cards = listed_cards(own, deck.copies)
            if deck.name == STOCK_NAME and len(venue.pool.stock):
                cards = listed_cards(venue.pool, venue.pool.stock)
            if (copies := fitted(venue, cards)) is not None:
                entries.append(Entry(deck.name, [copies]))
        if self.builds and len(venue.pool.stock) and all(e.name != STOCK_NAME for e in entries):
            entries.append(Entry(STOCK_NAME, [venue.space.usual()]))
        return entries

    def warnings(self) -> list[str]:
        pool = self.venue.pool
        faults = faults_in(pool, pool.stock) if len(pool.stock) else []
        mended = [f"The stock deck {fault}, so one like it was played." for fault in faults[:1]]
        return mended + peeking_warnings(self.bots.values())

    def take_length(self, contest: Contest) -> None:
        """Size what follows by how long this pilot's games are. Each task does so first."""
        venue, rng = contest.venue, np.random.default_rng(0)
        tables = [venue.table(venue.space.random(contest.sides, rng)) for _ in range(PILOT_GAMES)]
        runner = Runner(tables[0], Match([self.simulator.bot(contest.pilot)]))
        self._length = max(1.0, runner.play(tables, range(PILOT_GAMES), 0, 1).actions.mean())

    def pace(self, spec: str = "") -> float:
        return seconds_per_game(self.venue.game, Match([self.bots[spec or self.bot]]), self._length)

    @property
    def search_games(self) -> int:
        return self.keys.search_games or affordable(SEARCH_SECONDS, self.pace(), 2000, 40_000)

    def pair_games(self, choices: int) -> int:
        pairs = max(1, choices * (choices - 1) / 2)
        return self.keys.games or affordable(TABLE_SECONDS / pairs, self.pace(), 100, 20_000)

    def games(self) -> float:
        """A guess for one version of the game."""
        count = 8 if self.builds else len(self.named)
        return (
            count * (count - 1) / 2 * self.pair_games(count) + 22 * self.builds * self.search_games
        )

    def seconds(self) -> float:
        """The same, for planning."""
        bot = self.bots[self.bot]
        training = bot.training * USUAL_SECONDS if isinstance(bot, Learned) else 0
        return training + TABLE_SECONDS + 22 * self.builds * SEARCH_SECONDS


def copies_of(venue: Venue, cards: dict[str, int]) -> Array:
    return np.array([cards.get(name, 0) for name in venue.pool.names], np.int64)


def fitted(venue: Venue, cards: dict[str, int]) -> Array | None:
    """The list, or one like it that is legal; but no other faction stands in for one."""
    deck = copies_of(venue, cards)
    return venue.space.mended(deck) if deck.any() else None
