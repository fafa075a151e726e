"""One game in progress. Every message to a seat is built here, from what that seat may see."""

import asyncio
import logging
import math
import random
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from evenhand.engine.observing import as_data
from evenhand.engine.stepping import ending_of
from evenhand.engine.traces import Recording, Trace
from evenhand.protocol.outcomes import has_rivals, side_of
from evenhand.protocol.pictures import Pick
from evenhand.protocol.rules import hides
from evenhand.web import views
from evenhand.web.clients import Client
from evenhand.web.ledger import Entrant
from evenhand.web.offers import Setup
from evenhand.web.protocol import Refusal
from evenhand.web.workers import WorkerError, Workers

ALONE = 10  # times the usual grace, for one who keeps nobody waiting
_ENDING = ("winner", "winners", "points", "finished", "scores")
log = logging.getLogger("evenhand")


@dataclass(frozen=True)
class Limits:
    """In seconds."""

    grace: float = 60
    """For a client to reconnect."""
    turn: float = 300
    """For a move, while others wait."""


@dataclass
class Seat:
    name: str
    kind: str
    """A "person", a remote "bot", or a "house" bot, whose name is its SPEC."""
    client: Client | None = None
    """None for a house bot, and after its client has given the game up."""
    away: bool = False
    """Whether a bot is standing in."""
    stand_in_moves: int = 0
    heard: list[dict[str, Any]] = field(default_factory=list)


class Room:
    def __init__(
        self,
        setup: Setup,
        clients: Sequence[Client],
        bot: str,
        seed: int,
        workers: Workers,
        limits: Limits,
        decks: Mapping[Client | None, str | None],
    ) -> None:
        self.id = secrets.token_hex(10)
        self._bot, self._seed, self._workers, self._limits = bot, seed, workers, limits
        self._rng = random.Random(seed)
        self.seats = [Seat(client.name, client.kind, client) for client in clients]
        self.seats += [Seat(bot, "house") for _ in range(setup.game.players - len(clients))]
        self._rng.shuffle(self.seats)
        self.setup = setup.with_decks([decks.get(seat.client) for seat in self.seats])
        self._play = Recording(self.setup.table, seed)
        self._by_bots: list[int] = []
        self._faults = 0
        self._bot_is_lost = False
        self._chosen: int | None = None
        self._picks: set[Pick] = set()
        """Those that the mover has been offered in this step."""
        self._woken = asyncio.Event()

    @property
    def _step(self) -> int:
        return len(self._play.actions)

    def _number(self, client: Client) -> int:
        return next(n for n, seat in enumerate(self.seats) if seat.client is client)

    def _others_present(self, seat: Seat) -> bool:
        return any(s is not seat and s.client and s.client.link and not s.away for s in self.seats)

    # What clients are sent

    def _players(self) -> list[dict[str, Any]]:
        return [
            {
                "name": seat.name,
                "kind": seat.kind,
                "colour": self.setup.game.colours[number % len(self.setup.game.colours)],
                "connected": seat.kind == "house" or bool(seat.client and seat.client.link),
                "stand_in": self._bot if seat.away else None,
            }
            for number, seat in enumerate(self.seats)
        ]

    def _view(self, number: int, picked: Pick = ()) -> dict[str, Any]:
        play, game, seat = self._play, self._play.game, self.seats[number]
        moving = play.seat == number and not seat.away
        view = {
            "step": self._step,
            "turn": None if play.over else play.seat,
            "when": {} if play.over else as_data(game.when(play.state)),
            "scores": None if hides(game) and not play.over else play.scores,  # they may tell
            # As text, since JavaScript's numbers cannot hold every action.
            "moves": [
                {"action": str(move), "say": game.say(play.state, move)}
                for move in (play.moves if moving else ())
            ],
        }
        if seat.kind == "bot":
            return view | {"observation": views.observation(play, number)}
        if (picture := game.draw(play.state, number, picked)) is None:
            return view | {"text": views.text(play, number)}
        if moving:
            self._picks |= picture.clicks()[1]
        buttons = [
            {"label": b.label, "pick": None if b.pick is None else [*map(int, b.pick)]}
            | {"action": None if b.action is None else str(int(b.action))}
            for b in (picture.buttons if moving else ())
        ]
        return view | {"picture": picture.svg(), "buttons": buttons, "picked": list(picked)}

    def _show(self, number: int, heard: Sequence[Any] = (), picked: Pick = ()) -> None:
        client = self.seats[number].client
        if client and client.link:
            client.send("view", heard=heard, **self._view(number, picked))

    def _tell(self, type: str, /, **fields: Any) -> None:
        for seat in self.seats:
            if seat.client:
                seat.client.send(type, **fields)

    def _introduce(self, number: int) -> None:
        seat, setup = self.seats[number], self.setup
        if seat.client:
            facts = {"game": setup.game.name, "design": setup.title, "seat": number}
            seat.client.send("seated", id=self.id, players=self._players(), **facts)
            self._show(number, seat.heard)

    # What clients do

    def changed(self) -> None:
        """Someone came or went."""
        self._tell("players", players=self._players())
        self._woken.set()

    def resume(self, client: Client) -> None:
        number = self._number(client)
        self.seats[number].away = False
        self._introduce(number)
        self.changed()

    def leave(self, client: Client) -> None:
        seat = self.seats[self._number(client)]
        seat.client, seat.away = None, True
        self.changed()

    def _mover(self, client: Client, step: int) -> int:
        number = self._number(client)
        if self.seats[number].away:
            raise Refusal("away", "A bot is standing in for you. Resume first.")
        if number != self._play.seat or self._chosen is not None:
            raise Refusal("turn", "It is not your turn.")
        if step != self._step:
            raise Refusal("stale", f"The game is at step {self._step}.")
        return number

    def act(self, client: Client, step: int, action: int) -> None:
        self._mover(client, step)
        if not self._play.allows(action):
            raise Refusal("illegal", "That move is not legal.")
        self._chosen = action
        self._woken.set()

    def pick(self, client: Client, step: int, pick: Pick) -> None:
        number = self._mover(client, step)
        if pick and pick not in self._picks:
            raise Refusal("illegal", "That cannot be picked.")
        self._show(number, picked=pick)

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

    async def _decide(self) -> int:
        seat = self.seats[self._play.seat]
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
        """Until the game is over. The last view is left for `finish`."""
        play = self._play
        for number in range(len(self.seats)):
            self._introduce(number)
        while not play.over:
            action = await self._decide()
            for number, seat in enumerate(self.seats):
                if seat.client:
                    seat.heard.append(
                        {"seat": play.seat, "said": views.heard(play, action, number)}
                    )
            play.advance(action)
            self._picks = set()
            for number, seat in enumerate(self.seats if not play.over else ()):
                self._show(number, seat.heard[-1:])

    def trace(self) -> Trace:
        return self._play.trace([seat.name for seat in self.seats]) | {
            "id": self.id,
            "ended": datetime.now(UTC).isoformat(timespec="seconds"),
            "table": self.setup.title,
            "seats": [{"kind": s.kind, "stand_in_moves": s.stand_in_moves} for s in self.seats],
            "bot_faults": self._faults,
        }

    def entrants(self, trace: Trace) -> list[Entrant]:
        """By seat; none if the game is not rated. Leaving a game to a bot counts as losing it."""
        if self._faults or not trace["finished"]:
            return []
        game, ended, found = self._play.game, ending_of(self._play), []
        standings = ended.standings if has_rivals(game) else ended.points
        for number, seat in enumerate(self.seats):
            moves = sum(step["seat"] == number for step in trace["steps"])
            left = seat.stand_in_moves > (0 if seat.away else moves / 2)
            standing = -math.inf if left else float(standings[0, number])
            won = number in trace["winners"] and not left
            found.append(Entrant(seat.kind, seat.name, standing, won, side_of(game, number)))
        if not has_rivals(game):  # the design is their rival, and half the points draw with it
            lost = not any(entrant.won for entrant in found)
            found.append(Entrant("design", self.setup.title, 0.5, lost, side=1))
        return found

    def finish(self, trace: Trace, ratings: Sequence[tuple[float, float]], saved: bool) -> None:
        ending = {key: trace[key] for key in _ENDING}
        for number, seat in enumerate(self.seats):
            self._show(number, seat.heard[-1:])
            if seat.client:
                rating = (
                    dict(zip(("before", "after"), ratings[number], strict=True))
                    if ratings
                    else None
                )
                seat.client.send(
                    "over",
                    id=self.id,
                    result=views.result(trace, self._play.game),
                    rating=rating,
                    replay=f"replay/{self.id}" if saved else None,
                    **ending,
                )

    def abandon(self) -> None:
        result = "The game's rules failed, so it was stopped"
        nothing = dict.fromkeys((*_ENDING, "rating", "replay")) | {"finished": False}
        self._tell("over", id=self.id, result=result, **nothing)
