"""Finding the metagame of one version of a game, from nothing."""

from itertools import chain

import numpy as np

from evenhand.engine.measuring import Meter
from evenhand.engine.runner import affordable
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.metagame.archetypes import Built, names_for
from evenhand.kinds.metagame.brief import Brief, copies_of
from evenhand.kinds.metagame.building import Builder
from evenhand.kinds.metagame.cards import broken_pairs, card_uses, probed, random_model
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.responding import Responder
from evenhand.kinds.metagame.simulator import Pilot, Version
from evenhand.kinds.metagame.standings import Entry, Standings
from evenhand.kinds.metagame.summary import Building, FreshDeck, Metagame, Opinion
from evenhand.loading.decks import STOCK_NAME
from evenhand.pipeline.store import Stored
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.pool import listed_cards
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

PRACTICE_DECKS = 2000
ADAPTING = 0.5  # of a pilot's training, once it is known which decks are good
FIRST_ROUNDS, OPINION_SECONDS = 3, 8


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
    taken = [entry.name for entry in given]
    names = (
        names_for([group[0] for group in groups], contest.venue.pool.names, taken) if groups else []
    )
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
        has_stock = STOCK_NAME in found.equilibrium and brief.builds
        others = [self._trained(version, spec, derive(seed, spec)) for spec in brief.others]
        for each in [contest, *others] if has_stock else others:
            found.opinions.append(self._opinion(each, found, derive(seed, "opinion")))
        for opinion, other in zip(found.opinions[::-1], others[::-1], strict=False):
            opinion.pilots_gain = self._gain(contest, other, found, derive(seed, "pilots"))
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

    def _gain(self, contest: Contest, other: Contest, found: Metagame, seed: int) -> Estimate:
        deck = copies_of(contest.venue, found.choices[0].cards)
        table = contest.venue.table(np.tile(deck, (contest.sides, 1)))
        duel = Duel(*(self._simulator.bot(each.pilot) for each in (contest, other)))
        games = affordable(1, self._brief.pace() + self._brief.pace(other.pilot.spec), 50, 1000)
        return duel.figures(table, Meter(table, {"": duel}).tallies(table, seed, 0, games)[""])[
            "gain"
        ]

    def _opinion(self, contest: Contest, found: Metagame, seed: int) -> Opinion:
        entries = [Entry(c.name, [copies_of(contest.venue, c.cards)]) for c in found.choices]
        pairs, pace = len(entries) * (len(entries) - 1) / 2, self._brief.pace(contest.pilot.spec)
        games = self._keys.games or affordable(OPINION_SECONDS / max(pairs, 1), pace, 40, 5000)
        seen = Standings(contest, entries, games, seed, evenly=True).metagame(self._keys.tolerance)
        best, has_stock = found.choices[0].name, found.building and STOCK_NAME in found.equilibrium
        return Opinion(
            bot=contest.pilot.spec,
            against_others={choice.name: choice.against_others for choice in seen.choices},
            best_against_stock=seen.matchups.between(best, STOCK_NAME) if has_stock else None,
        )
