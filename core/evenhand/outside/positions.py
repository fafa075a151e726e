"""The states of an engine that plays in steps.

The engine holds its games in numbered slots. We hold how each came about, so a copy costs nothing
until it is moved, and a game that the engine cannot copy, or has lost, is played again.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from pydantic import JsonValue
from pydantic_core import from_json, to_json

from evenhand.outside.engine import Engine, Request, line_of
from evenhand.outside.flights import wait_for
from evenhand.outside.process import Process
from evenhand.outside.results import Ending
from evenhand.protocol.keeping import Opaque

Step = dict[str, object]
Answer = dict[str, Any]
"""As the engine gave it, and so of any types until it has been checked."""


class _Slot:
    """Its number is used again once no moment needs it, which is how the engine forgets a game."""

    __slots__ = ("_free", "number", "process")

    def __init__(self, number: int, process: Process, free: list[int]) -> None:
        self.number, self.process, self._free = number, process, free

    def __del__(self) -> None:
        self._free.append(self.number)


class Moment(Opaque):
    """A point in a game, which never changes: the one before it, and the step from there."""

    __slots__ = ("answer", "before", "ending", "moves", "seat", "shared", "slot", "step", "whole")

    def __init__(self, before: "Moment | Request", step: Step) -> None:
        self.before, self.step = before, step
        """The first one has its table's set-up before it."""
        self.slot: _Slot | None = None
        self.answer: Answer | None = None
        self.whole: Answer | None = None
        self.ending: Ending | None = None
        self.seat: int | None = None
        self.moves: list[int] = []
        self.shared = False


class Steps(Opaque):
    """Steps wait here until an answer is needed, and then go in one message."""

    def __init__(self, engine: Engine) -> None:
        self.engine, self._copies = engine, "copies" in engine.manifest.offers
        self._steps: list[Step] = []
        self._asked: list[tuple[int, Moment]] = []
        self._process: Process | None = None
        self._setup: Request | None = None
        self._free: list[int] = []
        self._slots = 0

    def _new_slot(self, process: Process) -> _Slot:
        if not self._free:
            self._free.append(self._slots)
            self._slots += 1
        return _Slot(self._free.pop(), process, self._free)

    def _running(self) -> Process:
        if (process := self.engine.running()) is not self._process:
            self._process, self._setup, self._steps, self._asked = process, None, [], []
        return process

    def new_slots(self, setup: Request, count: int) -> list[_Slot]:
        """For games with this set-up, whose starts must be queued next."""
        process = self._running()
        if setup is not self._setup:
            self._setup = setup
            self._steps.append({"do": "setup", **setup})
        return [self._new_slot(process) for _ in range(count)]

    def _reach(self, moment: Moment) -> _Slot:
        """Queue what it takes for the engine to have this moment in a slot."""
        process = self._running()
        if moment.slot and moment.slot.process is process:
            return moment.slot
        way, at = [moment], moment.before
        while isinstance(at, Moment):
            if at.slot and at.slot.process is process and (self._copies or not at.shared):
                break
            way.append(at)
            at = at.before
        if not isinstance(at, Moment):
            [slot] = self.new_slots(at, 1)
        elif at.shared:
            assert at.slot
            slot = self._new_slot(process)
            self._steps.append({"do": "copy", "game": slot.number, "of": at.slot.number})
        else:
            assert at.slot
            slot, at.slot = at.slot, None
        for each in reversed(way):
            self._steps.append({**each.step, "game": slot.number})
        moment.slot = slot
        if moment.answer is None:
            self._asked.append((len(self._steps) - 1, moment))
        return slot

    def answer(self, moment: Moment) -> Answer:
        while moment.answer is None:
            self._reach(moment)
            wait_for(self.send)
        return moment.answer

    def move(self, before: Moment, step: Step) -> Moment:
        """The next moment of a game that is played on. It is `_reach` for the usual case."""
        moment, slot = Moment(before, step), before.slot
        if slot and not before.shared and slot.process is self.engine.process:
            moment.slot, before.slot, step["game"] = slot, None, slot.number
            self._asked.append((len(self._steps), moment))
            self._steps.append(step)
        return moment

    def ask(self, moment: Moment, step: Step) -> Moment:
        """A question about a moment, with its answer."""
        question = Moment(moment, {**step, "game": self._reach(moment).number})
        self._asked.append((len(self._steps), question))
        self._steps.append(question.step)
        wait_for(self.send)
        return question

    def send(self) -> None:
        self.exchange([])

    def exchange(self, more: list[Step]) -> list[Answer]:
        """Send the steps that wait, and these after them, whose answers it gives."""
        steps, asked, self._steps, self._asked = self._steps + more, self._asked, [], []
        request = {"do": "steps", "steps": steps}
        if not (lines := self.engine.ask(line_of(request), 1)):
            raise self.engine.failure(request)
        try:
            answers: list[Answer] = from_json(lines[0])["steps"]
            if type(answers) is not list or len(answers) != len(steps):
                raise ValueError
            for place, moment in asked:
                if type(answer := answers[place]) is not dict:
                    raise ValueError
                moment.answer = answer
        except (ValueError, LookupError, TypeError):
            wanted = f"'steps' must list an object for each of the {len(steps)} steps"
            raise self.engine.unreadable(request, lines[0], wanted) from None
        return answers[len(steps) - len(more) :]

    def refuse(self, moment: Moment, what: str) -> NoReturn:
        """Its request is all the steps of that game, so that it can be given to the engine."""
        steps, at = list[Step](), moment
        while isinstance(before := at.before, Moment):
            steps.append({**at.step, "game": 0})
            at = before
        steps += [{**at.step, "game": 0}, {"do": "setup", **before}]
        line, request = to_json(moment.answer), {"do": "steps", "steps": steps[::-1]}
        what += f". That was for the last step, {to_json(steps[0]).decode()}"
        raise self.engine.unreadable(request, line, what)

    def look(self, moment: Moment, seat: int | None) -> Answer:
        if seat is None and moment.whole:
            return moment.whole
        asked = self.ask(moment, {"do": "look", "seat": seat})
        if not (asked.answer and "view" in asked.answer):
            self.refuse(asked, "it lacks 'view'")
        if seat is None:
            moment.whole = asked.answer
        return asked.answer


class Position(Mapping[str, JsonValue]):
    """A game's state. It reads as the engine's view of the whole."""

    __slots__ = ("moment", "steps")
    moment: Moment
    steps: Steps

    def __deepcopy__(self, memo: object) -> "Position":
        twin = Position()
        if hasattr(self, "moment"):  # a game that has not been set up has none
            twin.moment, twin.steps, self.moment.shared = self.moment, self.steps, True
        return twin

    def _whole(self) -> Mapping[str, JsonValue]:
        view = self.steps.look(self.moment, None)["view"]
        return view if isinstance(view, dict) else {"state": view}

    def __getitem__(self, key: str) -> JsonValue:
        return self._whole()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())
