"""Games that a restart broke off. Each waits, however long, until one of its players is back."""

import logging
from collections.abc import Sequence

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
        self._games: dict[str, tuple[Opening, Journal]] = {}
        self._rebuilt: dict[str, Room] = {}
        for opening, journal in list(unfinished(ledger.folder)):
            if ledger.trace_file(opening.id):
                journal.remove()
            else:
                self._games[opening.id] = opening, journal

    def latest(self, name: str) -> Room | None:
        """A player's unfinished game, played up to where it stopped. It stays on the shelf."""
        for opening, journal in list(self._games.values()):
            if any(place.name == name and place.kind != "house" for place in opening.seats):
                if opening.id not in self._rebuilt:
                    self._rebuilt[opening.id] = self._rebuild(opening, journal)
                return self._rebuilt[opening.id]
        return None

    def take(self, room: Room) -> bool:
        """False if another of its players already has."""
        self._rebuilt.pop(room.id, None)
        return self._games.pop(room.id, None) is not None

    def _setup(self, opening: Opening) -> Setup | None:
        for offer in self._offers:
            decks = {place.deck for place in opening.seats} - {None}
            fits = opening.bot in offer.bots and decks <= offer.decks.keys()
            if fits and (offer.game.name, offer.title) == (opening.game, opening.design):
                return offer.setup(opening.options)
        return None

    def _rebuild(self, opening: Opening, journal: Journal) -> Room:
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
        del self._games[opening.id]
        raise InputError(cause, "Serve it as it was.")
