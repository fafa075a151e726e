"""Finding the metagame of one version of a game, from nothing."""

from itertools import chain

import numpy as np

from evenhand.kinds.metagame.archetypes import Built, names_for
from evenhand.kinds.metagame.brief import Brief
from evenhand.kinds.metagame.building import Builder
from evenhand.kinds.metagame.cards import broken_pairs, card_uses, probed, random_model
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.opinions import opinions
from evenhand.kinds.metagame.responding import Responder
from evenhand.kinds.metagame.simulator import Pilot, Version
from evenhand.kinds.metagame.standings import Entry, Standings
from evenhand.kinds.metagame.summary import Building, FreshDeck, Metagame
from evenhand.pipeline.store import Stored
from evenhand.protocol.pool import listed_cards
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

PRACTICE_DECKS = 2000
ADAPTING = 0.5  # of a pilot's training, once it is known which decks are good
FIRST_ROUNDS = 3


class Explored(Stored):
    metagame: Metagame
    pilot: Pilot


def _even(choices: Array) -> Field:
    return Field(choices, np.ones(len(choices)))


def adapted(contest: Contest, leaders: Array, share: float, seed: int) -> Contest:
    """To those decks and others like them, but so that it does not forget any card."""
    space, rng, count = contest.venue.space, np.random.default_rng(seed), PRACTICE_DECKS
    swaps = rng.integers(0, space.size // 3 + 1, count)
    decks = space.varied(leaders[rng.integers(len(leaders), size=count)], swaps, rng)
    decks[::4] = space.random(len(decks[::4]), rng)
    return contest.practised(_even(decks), share, seed)


def entries_for(contest: Contest, groups: list[list[Built]], given: list[Entry]) -> list[Entry]:
    """A deck that was named keeps its name, even if players have built it too."""
    named = [entry.decks[0].tolist() for entry in given]
    groups = [
        own for group in groups if (own := [e for e in group if e.deck.tolist() not in named])
    ]
    leaders, taken = [group[0] for group in groups], [entry.name for entry in given]
    names = names_for(leaders, contest.venue.pool.names, taken)
    built = [
        Entry(name, [each.deck for each in group], group[0].core)
        for name, group in zip(names, groups, strict=True)
    ]
    return built + given


def tested(
    contest: Contest, standings: Standings, tolerance: float, games: int, seed: int
) -> Building:
    """A player who has had no part in the building searches once more, and tries each card."""
    field, pool = standings.field, contest.venue.pool
    responder = Responder(contest, field, derive(seed, "fresh search"))
    tried = [responder.search(field.choices, games)[0].deck]
    trials = probed(contest, field, responder.model, 2 * games, derive(seed, "cards"))
    # The search may have missed what the trial of a card has come upon.
    strong = sorted(trials.values(), key=lambda trial: trial[1].mean)[-2:]
    tried += [deck for deck, rate in strong if rate.mean > 0.5]
    rates = contest.rates(np.array(tried), field, games // 4, derive(seed, "fresh race"))
    best = tried[int(np.argmax([rate.mean for rate in rates]))]
    (rate,) = contest.rates(best[None], field, games // 2, derive(seed, "fresh games"))
    return Building(
        search_games=games,
        fresh=FreshDeck(cards=listed_cards(pool, best.tolist()), win_rate=rate),
        cards=card_uses(pool, standings, trials, tolerance),
    )


class Explorer:
    def __init__(self, brief: Brief) -> None:
        self._brief, self._keys, self._simulator = brief, brief.keys, brief.simulator

    def _trained(self, version: Version, spec: str, seed: int) -> Contest:
        contest = Contest(self._simulator, version, Pilot(spec=spec))
        choices = np.array([entry.decks[0] for entry in self._brief.given(contest.venue)])
        if self._brief.builds:
            choices = contest.venue.space.random(PRACTICE_DECKS, np.random.default_rng(seed))
        return contest.practised(_even(choices), 1, seed)

    def explore(self, version: Version, seed: int) -> Explored:
        brief = self._brief
        self._simulator.begin()
        contest = self._trained(version, brief.bot, derive(seed, "pilot"))
        brief.take_length(contest)
        self._simulator.expected = brief.games()
        if brief.builds:
            contest, found = self._built(contest, seed)
        else:
            given = brief.given(contest.venue)
            standings = Standings(
                contest, given, brief.pair_games(len(given)), derive(seed, "table")
            )
            found = standings.metagame(self._keys.tolerance)
        others = [self._trained(version, spec, derive(seed, spec)) for spec in brief.others]
        found.opinions = opinions(brief, contest, others, found, seed)
        found.games = self._simulator.games
        return Explored(metagame=found, pilot=contest.pilot)

    def _built(self, contest: Contest, seed: int) -> tuple[Contest, Metagame]:
        keys, games, given = self._keys, self._brief.search_games, self._brief.given(contest.venue)
        rng, least_gain = np.random.default_rng(seed), keys.tolerance / 2
        model = random_model(contest, 2 * games, derive(seed, "random decks"))
        decks = [
            model.best(contest.venue.space.random(200, rng), rng)[0],
            *(e.decks[0] for e in given),
        ]
        starts = [Built.of(deck, model.worth(deck)) for deck in decks]
        first = Builder(contest, starts, games, derive(seed, "first rounds"))
        first.build(min(FIRST_ROUNDS, keys.rounds), 1, least_gain, keys.archetypes)
        groups = first.archetypes(keys.archetypes)
        leaders = np.array([group[0].deck for group in groups])
        contest = adapted(contest, leaders, ADAPTING, derive(seed, "adapting"))
        builder = Builder(contest, list(chain(*groups)), games, derive(seed, "later rounds"))
        settled = builder.build(keys.rounds, 2, least_gain, keys.archetypes)
        entries = entries_for(contest, builder.archetypes(keys.archetypes), given)
        count = sum(len(entry.decks) for entry in entries)
        standings = Standings(
            contest, entries, self._brief.pair_games(count), derive(seed, "table")
        )
        found = standings.metagame(keys.tolerance)
        found.building = building = tested(contest, standings, keys.tolerance, games, seed)
        building.gains, building.settled = first.gains + builder.gains, settled
        building.pairs = broken_pairs(contest, standings.field, model, games, derive(seed, "pairs"))
        return contest, found
