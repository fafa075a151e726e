"""Games that a restart broke off. Each waits, however long, until one of its players is back."""

import logging
from collections.abc import Sequence, Set

from evenhand.errors import InputError
from evenhand.web.journal import Journal, Opening, unfinished
from evenhand.web.ledger import Ledger
from evenhand.web.offers import Offer, Setup
from evenhand.web.room import Limits, Room
from evenhand.web.workers import Workers

log = logging.getLogger("evenhand")


class Shelf:
    def __init__(
        self, ledger: Ledger, offers: Sequence[Offer], workers: Workers, limits: Limits
    ) -> None:
        self._offers, self._workers, self._limits = offers, workers, limits
        self._games: list[tuple[Opening, Journal]] = []
        for opening, journal in list(unfinished(ledger.folder)):
            if ledger.trace_file(opening.id):
                journal.remove()
            else:
                self._games.append((opening, journal))

    def take(self, name: str, present: Set[str]) -> tuple[Opening, Journal] | None:
        """The latest game of a player's. One whose other players are busy here has to wait."""
        for game in self._games:
            names = {place.name for place in game[0].seats if place.kind != "house"}
            if name in names and names.isdisjoint(present):
                self._games.remove(game)
                return game
        return None

    def _setup(self, opening: Opening) -> Setup | None:
        for offer in self._offers:
            decks = {place.deck for place in opening.seats} - {None}
            fits = opening.bot in offer.bots and decks <= offer.decks.keys()
            if fits and (offer.game.name, offer.title) == (opening.game, opening.design):
                return offer.setup(opening.options)
        return None

    def rebuild(self, opening: Opening, journal: Journal) -> Room:
        """If it cannot be, its file stays for a server that offers what it was played with."""
        cause = "its game, design or bot is not on offer"
        try:
            if (setup := self._setup(opening)) and setup.key == opening.key:
                cause = "its rules have changed, or its file is damaged"
                room = Room(setup, opening, journal, self._workers, self._limits)
                room.catch_up()
                return room
        except Exception as error:  # changed rules may fail in any way
            log.warning(
                "%s does not fit its game: %s", journal.path, getattr(error, "cause", error)
            )
        raise InputError(cause, "Serve it as it was.")
