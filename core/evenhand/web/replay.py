"""A trace as one page that works offline."""

import base64
import gzip
import json
from collections.abc import Iterable, Mapping
from typing import Any

from evenhand.engine.bridge import table_for
from evenhand.engine.narration import Event
from evenhand.engine.observing import as_data
from evenhand.engine.stepping import Play
from evenhand.engine.traces import Trace, replay
from evenhand.files import NOT_XML
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import NOBODY
from evenhand.protocol.pictures import SEAT_COLOURS, Shape, Stamp
from evenhand.protocol.rules import hides
from evenhand.web import pages, views


class Gallery:
    """Every distinct shape once, by number. Most of a picture is the same from step to step."""

    def __init__(self) -> None:
        self.shapes: list[list[Any]] = []
        """Each is its tag, its SVG up to its children, and their numbers."""
        self._numbers: dict[Any, int] = {}

    def add(self, shape: Shape) -> int:
        if type(shape) is not Stamp:
            return self._look_up(shape)
        if shape not in self._numbers:
            self._numbers[shape] = self._look_up(shape)
        return self._numbers[shape]

    def _look_up(self, shape: Shape) -> int:
        inside = shape.inside
        content = inside if isinstance(inside, str) else tuple(map(self.add, inside.shapes))
        key: Any = (shape.tag, content, *shape.attributes.items())
        try:
            number = self._numbers.get(key)
        except TypeError:  # an attribute is a list or an array
            key = (shape.opening(), content)
            number = self._numbers.get(key)
        if number is None:
            number = self._numbers[key] = len(self.shapes)
            children = () if isinstance(content, str) else content
            self.shapes.append([shape.tag, shape.opening(), *children])
        return number


def _drawn(trace: Trace, game: Game) -> dict[str, Any]:
    table, gallery, steps = table_for(game, compiled=False), Gallery(), trace["steps"]
    seats = [NOBODY, *range(game.players if hides(game) and game.players > 1 else 0)]
    found: list[dict[str, Any]] = [
        {"seat": seat, "positions": [], "log": [], "outcomes": [], "frames": []} for seat in seats
    ]
    stages, taken = [], []
    event: Event[object] | None = None

    def watch(play: Play) -> None:
        nonlocal event
        step = len(play.actions)
        stages.append({} if play.over else as_data(table.when(play.state)))
        for view in found:
            picture = table.draw(play.state, seat := view["seat"])
            view["positions"].append(
                gallery.add(picture.root()) if picture else views.text(play, seat)
            )
            if event:
                frames = event.frames(steps[step - 1]["chance"], seat)
                view["outcomes"].append(event.outcome(play.state, seat))
                view["frames"].append([gallery.add(frame.root()) for frame in frames])
            if step < len(steps):
                view["log"].append(views.heard(play, steps[step]["action"], seat))
        if step < len(steps):
            taken.append(table.when_taken(play.state, steps[step]["action"]))
            event = Event(table, play.state, steps[step]["action"], seats)

    replay(table, trace, watch)
    drawn = {"views": found, "when": stages, "shapes": gallery.shapes, "colours": game.colours}
    return drawn | {"rounds": _rounds(taken)}


def _as_recorded(trace: Trace) -> dict[str, Any]:
    steps = trace["steps"]
    view = {
        "seat": NOBODY,
        "positions": [moment["shown"] for moment in (trace["start"], *steps)],
        "log": [step["said"] for step in steps],
        "outcomes": [step.get("outcome", "") for step in steps],
        "frames": [],
    }
    stages = [step.get("when", {}) for step in steps]
    return {"views": [view], "when": stages, "colours": SEAT_COLOURS, "rounds": _rounds(stages)}


def _rounds(stages: Iterable[Mapping[str, object]]) -> list[tuple[str, int]]:
    """Each round, with the step at which it starts."""
    starts: list[tuple[str, int]] = []
    for number, label in enumerate(map(views.round_of, stages)):
        if label and (not starts or starts[-1][0] != label):
            starts.append((label, number))
    return starts


def replay_page(trace: Trace, game: Game | None, heading: str = "") -> str:
    """Every step is played again and checked. Without a game, it shows the trace's own words."""
    steps = trace["steps"]
    data = {
        **(_drawn(trace, game) if game else _as_recorded(trace)),
        "names": trace["bots"],
        "seats": [step["seat"] for step in steps],
        "scores": [moment["scores"] for moment in (trace["start"], *steps)],
        "result": views.result(trace, game),
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    return pages.render(
        "replay",
        title=NOT_XML.sub("", views.title(trace["game"])),
        heading=NOT_XML.sub("", heading or trace.get("table", "")),
        as_recorded=game is None,
        data=base64.b64encode(packed).decode(),
    )
