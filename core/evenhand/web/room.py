"""One game in progress: whose move it is, who stands in, and what each seat is told."""

import asyncio
import logging
import random
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from evenhand.engine.narration import Event
from evenhand.engine.traces import Departure, Recording, Trace, digest
from evenhand.protocol.pictures import Pick
from evenhand.web import verdicts, views
from evenhand.web.clients import Client
from evenhand.web.guides import guide_for
from evenhand.web.journal import Journal, Leaving, Move, Opening
from evenhand.web.ledger import Entrant
from evenhand.web.offers import Setup
from evenhand.web.protocol import Refusal
from evenhand.web.seats import Seat
from evenhand.web.workers import WorkerError, Workers

ALONE = 10  # times the usual grace, for one who keeps nobody waiting
_ENDING = ("winner", "winners", "points", "finished", "scores", "forfeits", "credited")
log = logging.getLogger("evenhand")


@dataclass(frozen=True)
class Limits:
    """In seconds."""

    grace: float = 60
    """For a client to reconnect."""
    turn: float = 300
    """For a move, while others wait."""


class Room:
    def __init__(
        self, setup: Setup, opening: Opening, journal: Journal, workers: Workers, limits: Limits
    ) -> None:
        self.id, self.journal = opening.id, journal
        self._bot, self._seed = opening.bot, opening.seed
        self._workers, self._limits = workers, limits
        self._rng = random.Random(opening.seed)
        self.seats = [Seat(place.name, place.kind, n) for n, place in enumerate(opening.seats)]
        self.setup = setup.with_decks([place.deck for place in opening.seats])
        self._play = Recording(self.setup.table, opening.seed)
        self._by_bots: list[int] = []
        self._faults = 0
        self._bot_is_lost = False
        self._chosen: int | None = None
        self._round = ""
        self._news: dict[int, dict[str, object]] = {}
        """What each client's seat has yet to hear of the latest action, with its frames."""
        self._woken = asyncio.Event()

    def catch_up(self) -> None:
        """Play again what the journal holds, before anyone is seated."""
        for entry in self.journal.entries():
            if isinstance(entry, Leaving):
                self.seats[entry.left].away = True
                continue
            if not self._play.allows(entry.action):
                raise Departure("a move is not legal")
            self.seats[self._play.seat].stand_in_moves += entry.stand_in
            self._by_bots += [self._step] if entry.by_bot else []
            self._faults = entry.faults
            self._advance(entry.action)
            if self._position() != entry.position:
                raise Departure("the position differs")

    def seat(self, clients: Mapping[str, Client]) -> None:
        for seat in self.seats:
            if seat.kind != "house":
                seat.client = clients.get(seat.name)
                seat.away = seat.client is None

    def awaits(self, name: str) -> bool:
        return any(s.name == name and s.kind != "house" and not s.away for s in self.seats)

    @property
    def _step(self) -> int:
        return len(self._play.actions)

    def _position(self) -> str:
        return digest([self._play.steps[-1][key] for key in ("chance", "scores", "shown")])

    def _seat_of(self, client: Client) -> Seat:
        return next(seat for seat in self.seats if seat.client is client)

    def _others_present(self, seat: Seat) -> bool:
        return any(s is not seat and s.client and s.client.link and not s.away for s in self.seats)

    # What clients are sent

    def _players(self) -> list[dict[str, Any]]:
        colours, house = self.setup.game.colours, self.setup.offer.bots.get(self._bot, {})
        return [
            {
                "name": seat.name,
                "title": house.get("title", seat.name) if seat.kind == "house" else seat.name,
                "kind": seat.kind,
                "colour": colours[seat.number % len(colours)],
                "connected": seat.kind == "house" or bool(seat.client and seat.client.link),
                "stand_in": self._bot if seat.away else None,
            }
            for seat in self.seats
        ]

    def _show(self, seat: Seat, heard: Sequence[object] = (), picked: Pick = ()) -> None:
        if seat.client and seat.client.link:
            seat.client.send("view", heard=heard, **seat.view(self._play, picked))

    def _show_news(self) -> None:
        for seat in self.seats:
            if heard := self._news.pop(seat.number, None):
                self._show(seat, [heard])

    def _tell(self, type: str, /, **fields: Any) -> None:
        for seat in self.seats:
            if seat.client:
                seat.client.send(type, **fields)

    def _introduce(self, seat: Seat) -> None:
        if seat.client and seat.client.link:
            facts = {"game": self.setup.game.name, "design": self.setup.title, "seat": seat.number}
            guide = guide_for(self._play.game, seat.number)
            seat.client.send("seated", id=self.id, players=self._players(), guide=guide, **facts)
            self._news.pop(seat.number, None)
            self._show(seat, seat.heard)

    def _advance(self, action: int) -> None:
        play, mover = self._play, self._play.seat
        listeners = [seat for seat in self.seats if seat.kind != "house"]
        event = Event(play.game, play.state, action, [seat.number for seat in listeners])
        said = {seat.number: views.heard(play, action, seat.number) for seat in listeners}
        play.advance(action)
        step = play.steps[-1]
        previous, self._round = self._round, views.round_of(step["when"])
        for seat in listeners:
            heard: dict[str, object] = {"seat": mover, "said": said[seat.number]}
            if outcome := event.outcome(play.state, seat.number):
                heard["outcome"] = outcome
            if seat.kind == "person" and self._round != previous:
                heard["round"] = self._round
            seat.heard.append(heard)
            seat.picks = set()
            is_watching = seat.kind == "person" and seat.client and seat.client.link
            if is_watching and (frames := event.frames(step["chance"], seat.number)):
                heard = heard | {"frames": [frame.svg() for frame in frames]}
            self._news[seat.number] = heard

    # What clients do

    def changed(self) -> None:
        """Someone came or went."""
        self._tell("players", players=self._players())
        self._woken.set()

    def resume(self, client: Client) -> None:
        seat = self._seat_of(client)
        seat.away = False
        self._introduce(seat)
        self.changed()

    def leave(self, client: Client) -> None:
        seat = self._seat_of(client)
        seat.client, seat.away = None, True
        self.journal.add(Leaving(left=seat.number))
        self.changed()

    def _mover(self, client: Client, step: int) -> Seat:
        seat = self._seat_of(client)
        if seat.away:
            raise Refusal("away", "A bot is standing in for you. Resume first.")
        if seat.number != self._play.seat or self._chosen is not None:
            raise Refusal("turn", "It is not your turn.")
        if step != self._step:
            raise Refusal("stale", f"The game is at step {self._step}.")
        return seat

    def act(self, client: Client, step: int, action: int) -> None:
        self._mover(client, step)
        if not self._play.allows(action):
            raise Refusal("illegal", "That move is not legal.")
        self._chosen = action
        self._woken.set()

    def pick(self, client: Client, step: int, pick: Pick) -> None:
        seat = self._mover(client, step)
        if pick and pick not in seat.picks:
            raise Refusal("illegal", "That cannot be picked.")
        self._show(seat, picked=pick)

    # The game

    async def _from_client(self, seat: Seat) -> int | None:
        """Its move, or None once a bot has to stand in."""
        began, others, limits = 0.0, False, self._limits
        while self._chosen is None and seat.client and not seat.away:
            began = began if others else time.monotonic()  # the clock runs while others wait
            others = self._others_present(seat)
            deadlines = [began + limits.turn] if others else []
            if not seat.client.link:
                deadlines.append(seat.client.left_at + limits.grace * (1 if others else ALONE))
            wait = min(deadlines) - time.monotonic() if deadlines else None
            if wait is not None and wait <= 0:
                seat.away = True
                self.changed()
                break
            for each in self.seats:
                if each.client and each.kind == "person":
                    each.client.send("clock", step=self._step, seat=seat.number, seconds=wait)
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._woken.wait()
        action, self._chosen = self._chosen, None
        return action

    async def _from_bot(self) -> int:
        play = self._play
        seats = [n for n, s in enumerate(self.seats) if s.kind == "house" or s.stand_in_moves]
        job = {"id": self.id, "recipe": self.setup.recipe, "seed": self._seed}
        job |= {"bots": [[n, self._bot] for n in seats], "actions": play.actions}
        if not self._bot_is_lost:
            try:
                action, faults = await self._workers.run(job | {"by_bots": self._by_bots})
                if not play.allows(action):
                    raise WorkerError("its rules are not the server's")
            except WorkerError as error:
                self._bot_is_lost = True
                self._fault("failed, and now moves at random", str(error))
            else:
                for fault in faults:
                    self._fault("lost a move", fault)
                self._by_bots.append(self._step)
                return int(action)
        await asyncio.sleep(0)
        return self._rng.choice(play.moves)

    def _fault(self, what: str, cause: str) -> None:
        if not self._faults or self._bot_is_lost:
            log.warning("In game %s, the bot %s %s: %s.", self.id, self._bot, what, cause)
            self._tell("notice", message=f"The bot {self._bot} {what}. This game is not rated.")
        self._faults += 1

    async def _decide(self, seat: Seat) -> int:
        while True:
            if seat.kind != "house" and (action := await self._from_client(seat)) is not None:
                return action
            seat.stand_in_moves += seat.away
            action = await self._from_bot()
            if seat.kind == "house" or seat.away:
                return action
            seat.stand_in_moves -= 1  # its client came back while the bot thought
            self._by_bots = [n for n in self._by_bots if n != self._step]
            self._workers.forget(self.id)

    async def play(self) -> None:
        """Until the game is over."""
        play = self._play
        for seat in self.seats:
            self._introduce(seat)
        while not play.over:
            mover = self.seats[play.seat]
            stood_in = mover.stand_in_moves
            action = await self._decide(mover)
            by_bot = self._by_bots[-1:] == [self._step]
            self._advance(action)
            self.journal.add(
                Move(
                    action=action,
                    by_bot=by_bot,
                    stand_in=mover.stand_in_moves > stood_in,
                    faults=self._faults,
                    position=self._position(),
                )
            )
            if not play.over:  # the last view waits until the game is stored
                self._show_news()

    def trace(self) -> Trace:
        trace = self._play.trace([seat.name for seat in self.seats])
        forfeits = verdicts.forfeits(self._play, self.seats)
        return trace | {
            "id": self.id,
            "ended": datetime.now(UTC).isoformat(timespec="seconds"),
            "table": self.setup.title,
            "seats": [{"kind": s.kind, "stand_in_moves": s.stand_in_moves} for s in self.seats],
            "bot_faults": self._faults,
            "forfeits": forfeits,
            "credited": verdicts.credited(self._play, trace["winners"], forfeits),
        }

    def entrants(self, trace: Trace) -> list[Entrant]:
        return verdicts.entrants(self._play, self.seats, trace)

    def finish(self, trace: Trace, ratings: Sequence[tuple[float, float]], saved: bool) -> None:
        self._show_news()
        ending = {key: trace[key] for key in _ENDING}
        ending["result"] = views.result(trace, self._play.game)
        ending["replay"] = f"replay/{self.id}" if saved else None
        for seat in self.seats:
            if seat.client:
                change = ratings[seat.number] if ratings else None
                rating = change and {"before": change[0], "after": change[1]}
                seat.client.send("over", id=self.id, rating=rating, **ending)

    def abandon(self) -> None:
        result = "The game's rules failed, so it was stopped"
        nothing = dict.fromkeys((*_ENDING, "rating", "replay")) | {"finished": False}
        self._tell("over", id=self.id, result=result, **nothing)
