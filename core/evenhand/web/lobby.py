"""Signing in, matching clients into games, and storing the games that end."""

import asyncio
import itertools
import logging
import random
import secrets
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from evenhand.errors import InputError, unknown
from evenhand.protocol.streams import derive
from evenhand.web import protocol
from evenhand.web.clients import Client, Link
from evenhand.web.journal import Journal, Opening, Place
from evenhand.web.ledger import Ledger
from evenhand.web.offers import Offer, Setup
from evenhand.web.opponents import gentle_bot
from evenhand.web.protocol import Act, Hello, Join, Pick, Refusal
from evenhand.web.room import Limits, Room
from evenhand.web.shelf import Shelf
from evenhand.web.workers import Workers

MAX_GAMES = 2000  # at once
BOT_MAY_JOIN = 1.0  # seconds, for one that takes a restart to have ended its game
T = TypeVar("T")
log = logging.getLogger("evenhand")


@dataclass(eq=False)
class Waiting:
    """A game with free seats. House bots take those that are not for clients."""

    setup: Setup
    seats: int
    bot: str
    clients: list[Client] = field(default_factory=list)
    decks: dict[Client | None, str | None] = field(default_factory=dict)
    """Under None, that of the house bots."""

    def describe(self) -> dict[str, Any]:
        setup = self.setup
        join = {"game": setup.game.name, "design": setup.offer.title, "options": setup.options}
        return {
            "join": join | {"bot": self.bot, "clients": self.seats},
            "design": setup.title,
            "names": [client.name for client in self.clients],
            "free": self.seats - len(self.clients),
        }

    def opening(self, seed: int) -> Opening:
        setup = self.setup
        seats = [Place(name=c.name, kind=c.kind, deck=self.decks.get(c)) for c in self.clients]
        house = Place(name=self.bot, kind="house", deck=self.decks.get(None))
        seats += [house] * (setup.game.players - len(seats))
        random.Random(seed).shuffle(seats)
        return Opening(
            id=secrets.token_hex(10),
            game=setup.game.name,
            design=setup.offer.title,
            options=setup.options,
            key=setup.key,
            bot=self.bot,
            seed=seed,
            seats=seats,
        )


class Lobby:
    def __init__(
        self,
        offers: Sequence[Offer],
        ledger: Ledger,
        workers: Workers,
        limits: Limits,
        seed: int | None = None,
    ) -> None:
        self.offers, self.ledger, self.workers, self._limits = offers, ledger, workers, limits
        self._described = [offer.describe() for offer in offers]
        self._seeds = (
            derive(secrets.token_hex() if seed is None else seed, n) for n in itertools.count()
        )
        self._clients: dict[str, Client] = {}
        self._rooms: dict[Client, Room] = {}
        self._waiting: list[Waiting] = []
        self._games: set[asyncio.Task[None]] = set()
        self._disk = ThreadPoolExecutor(1)
        self._shelf = Shelf(ledger, offers, workers, limits)
        self._waking: dict[Client, asyncio.TimerHandle] = {}

    async def on_disk(self, work: Callable[..., T], *arguments: Any) -> T:
        """The ledger's work, in turn, and without holding up any game."""
        return await asyncio.get_running_loop().run_in_executor(self._disk, work, *arguments)

    async def close(self) -> None:
        for game in self._games:
            game.cancel()
        await asyncio.gather(*self._games, return_exceptions=True)
        await self.workers.close()
        self._disk.shutdown()
        self.ledger.close()

    async def receive(self, link: Link, text: str | None) -> None:
        try:
            await self._handle(link, protocol.parse(text))
        except Refusal as refusal:
            link.send({"type": "error", "code": refusal.code, "message": str(refusal)})
        except Exception:
            log.exception("A message could not be handled.")
            link.send({"type": "error", "code": "failed", "message": "The server failed at that."})

    async def _handle(self, link: Link, message: protocol.Message) -> None:
        if isinstance(message, Hello):
            await self._greet(link, message)
        elif message.type == "leaderboard":
            link.send({"type": "leaderboard", "games": await self.on_disk(self.ledger.leaderboard)})
        elif (client := link.client) is None:
            raise Refusal("token", "Say hello first.")
        elif message.type == "history":
            await self._send_history(client)
        elif isinstance(message, Join):
            await self._join(client, message)
        elif isinstance(message, Act):
            self._room(client).act(client, message.step, int(message.action))
        elif isinstance(message, Pick):
            self._room(client).pick(client, message.step, tuple(message.pick))
        elif message.type == "resume":
            self._room(client).resume(client)
        elif message.type == "leave":
            self._leave(client)
        elif message.type == "cancel":
            if client not in self._rooms:  # or it came too late, and must not cost the game
                self._leave(client)
        elif waiting := self._waiting_with(client):
            self._start(waiting)
        elif client not in self._rooms:
            raise Refusal("unseated", "You are not waiting for a game.")

    async def _send_history(self, client: Client) -> None:
        client.send("history", games=await self.on_disk(self.ledger.games_of, client.name))

    def _room(self, client: Client) -> Room:
        if client not in self._rooms:
            raise Refusal("unseated", "You are not in a game.")
        return self._rooms[client]

    async def _greet(self, link: Link, hello: Hello) -> None:
        if hello.protocol != protocol.VERSION:
            raise Refusal("protocol", f"This server speaks protocol {protocol.VERSION}.")
        if link.client:
            raise Refusal("busy", "This connection is already signed in.")
        name, token = await self.on_disk(self.ledger.sign_in, hello.name, hello.kind, hello.token)
        unfinished, trouble = await self._unfinished(name)
        client = self._clients.setdefault(name, Client(name, hello.kind))
        if old := client.link:
            client.send("error", code="replaced", message="You have signed in somewhere else.")
            old.client = None
            old.close()
        client.link, link.client = link, client
        self._stop_waiting(client)
        client.send(
            "welcome",
            protocol=protocol.VERSION,
            name=name,
            token=token,
            playing=client in self._rooms or bool(unfinished and unfinished.awaits(name)),
            offers=self._described,
            waiting=[waiting.describe() for waiting in self._waiting],
        )
        if trouble:
            client.send("notice", message=trouble)
        if room := self._rooms.get(client):
            room.resume(client)
        elif unfinished:
            wait = BOT_MAY_JOIN if client.kind == "bot" else 0
            loop = asyncio.get_running_loop()
            self._waking[client] = loop.call_later(wait, self._wake, unfinished, client)

    async def _unfinished(self, name: str) -> tuple[Room | None, str]:
        """A game of this player's that a restart broke off, or why it cannot go on."""
        if self._clients.get(name) in self._rooms:
            return None, ""
        try:
            return await self.on_disk(self._shelf.latest, name), ""
        except InputError as error:
            return None, f"Your unfinished game cannot go on here: {error.cause}."

    def _wake(self, room: Room, client: Client) -> None:
        """Its players who have begun another game have left this one."""
        self._waking.pop(client, None)
        if client.link and self._shelf.take(room):
            clients = [
                self._clients.setdefault(seat.name, Client(seat.name, seat.kind))
                for seat in room.seats
                if seat.kind != "house" and not seat.away
            ]
            self._open(
                room, [c for c in clients if c not in self._rooms and not self._waiting_with(c)]
            )

    def disconnected(self, link: Link) -> None:
        if (client := link.client) is None:
            return
        client.disconnect()
        self._stop_waiting(client)
        if room := self._rooms.get(client):
            room.changed()
        else:
            del self._clients[client.name]

    def _offer(self, join: Join) -> Offer:
        offers = {offer.title: offer for offer in self.offers if offer.game.name == join.game}
        if not offers:
            raise unknown("game", join.game, {offer.game.name for offer in self.offers})
        if (offer := offers.get(join.design or next(iter(offers)))) is None:
            raise unknown("design", join.design, offers)
        if join.bot is not None and join.bot not in offer.bots:
            raise unknown("bot", join.bot, offer.bots)
        for deck in {join.deck, join.bot_deck} - {None, *offer.decks}:
            raise unknown("deck", deck, offer.decks)
        return offer

    async def _join(self, client: Client, join: Join) -> None:
        if waking := self._waking.pop(client, None):
            waking.cancel()
        try:
            offer = self._offer(join)
            setup = await asyncio.to_thread(offer.setup, join.options)
        except InputError as error:  # without its file, which is the server's own business
            raise Refusal("unknown", f"{error.cause}. {error.fix}") from None
        if client in self._rooms:
            raise Refusal("busy", "You are in a game. Finish or leave it first.")
        if len(self._games) >= MAX_GAMES:
            raise Refusal("full", "The server is full. Try again later.")
        players = setup.game.players
        seats = join.clients or (1 if join.bot else players)
        if seats > players:
            raise Refusal("unknown", f"This game seats {players}, not {seats}.")
        if not client.link:  # it went while its table was being set up
            return
        self._stop_waiting(client)
        bot = join.bot if join.bot and seats < players else gentle_bot(setup.game)
        wanted = setup.key, seats, bot
        waiting = next((w for w in self._waiting if (w.setup.key, w.seats, w.bot) == wanted), None)
        if waiting is None:
            self._waiting.append(waiting := Waiting(setup, seats, bot))
        waiting.clients.append(client)
        waiting.decks = {None: join.bot_deck} | waiting.decks | {client: join.deck}
        if len(waiting.clients) == seats:
            self._start(waiting)
        else:
            self._announce(waiting)

    def _waiting_with(self, client: Client) -> Waiting | None:
        return next((waiting for waiting in self._waiting if client in waiting.clients), None)

    def _stop_waiting(self, client: Client) -> None:
        if waiting := self._waiting_with(client):
            waiting.clients.remove(client)
            if not waiting.clients:
                self._waiting.remove(waiting)
            self._announce(waiting)

    def _announce(self, changed: Waiting | None) -> None:
        if changed:
            for client in changed.clients:
                client.send("waiting", **changed.describe())
        described = [waiting.describe() for waiting in self._waiting]
        for client in self._clients.values():
            if client.kind == "person":
                client.send("lobby", waiting=described)

    def _leave(self, client: Client) -> None:
        self._stop_waiting(client)
        if room := self._rooms.pop(client, None):
            room.leave(client)
        client.send("left")

    def _start(self, waiting: Waiting) -> None:
        self._waiting.remove(waiting)
        self._announce(None)
        opening = waiting.opening(next(self._seeds))
        journal = Journal.of(self.ledger.folder, opening.id)
        room = Room(waiting.setup, opening, journal, self.workers, self._limits)
        journal.add(opening)
        self._open(room, waiting.clients)

    def _open(self, room: Room, clients: Sequence[Client]) -> None:
        room.seat({client.name: client for client in clients})
        self._rooms |= dict.fromkeys(clients, room)
        self._games.add(game := asyncio.create_task(self._host(room, clients)))
        game.add_done_callback(self._games.discard)

    async def _host(self, room: Room, clients: Sequence[Client]) -> None:
        left: list[Client] = []
        try:
            await room.play()
            trace = room.trace()
            try:  # stored before anyone hears the result, so none that was heard can be lost
                ratings = await self.on_disk(self.ledger.save, trace, room.entrants(trace))
                room.journal.remove()
                room.finish(trace, ratings, saved=True)
                left = [c for c in clients if self._rooms.get(c) is not room and c.kind == "person"]
            except sqlite3.Error as error:
                log.error("Game %s could not be saved: %s.", room.id, error)
                room.finish(trace, [], saved=False)
        except Exception:
            log.exception("The rules of %s failed in game %s.", room.setup.game.name, room.id)
            room.journal.remove()
            room.abandon()
        finally:
            self.workers.forget(room.id)
            for client in clients:
                if self._rooms.get(client) is room:
                    del self._rooms[client]
                    if not client.link:
                        self._clients.pop(client.name, None)
        for client in left:
            await self._send_history(client)
