"""A trace as one page that works offline."""

import base64
import gzip
import json
from typing import Any

from evenhand.engine.bridge import table_for
from evenhand.engine.game import NOBODY, Game, hides
from evenhand.pictures import NOT_XML, SEAT_COLOURS, Shape
from evenhand.stepping import Play
from evenhand.traces import Trace, replay
from evenhand.web import pages, views


class Gallery:
    """Every distinct shape once, by number. Most of a picture is the same from step to step."""

    def __init__(self) -> None:
        self.shapes: list[list[Any]] = []
        """Each is its tag, its SVG up to its children, and their numbers."""
        self._numbers: dict[Any, int] = {}

    def add(self, shape: Shape) -> int:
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


def _drawn(trace: Trace, game: Game, gallery: Gallery) -> list[dict[str, Any]]:
    table = table_for(game, compiled=False)
    seats = [NOBODY, *range(game.players if hides(game) and game.players > 1 else 0)]
    found: list[dict[str, Any]] = [{"seat": seat, "frames": [], "log": []} for seat in seats]

    def watch(play: Play) -> None:
        for view in found:
            seat, step = view["seat"], len(play.actions)
            picture = table.draw(play.state, seat)
            frame = gallery.add(picture.root()) if picture else views.text(play, seat)
            view["frames"].append(frame)
            if step < len(trace["steps"]):
                view["log"].append(views.heard(play, trace["steps"][step]["action"], seat))

    replay(table, trace, watch)
    return found


def _as_recorded(trace: Trace) -> list[dict[str, Any]]:
    frames = [moment["shown"] for moment in (trace["start"], *trace["steps"])]
    return [{"seat": NOBODY, "frames": frames, "log": [step["said"] for step in trace["steps"]]}]


def _rounds(trace: Trace) -> list[tuple[str, int]]:
    """Each value of the broadest part of `when`, with the step at which it starts."""
    starts: list[tuple[str, int]] = []
    for number, step in enumerate(trace["steps"]):
        for key, value in list(step.get("when", {}).items())[:1]:
            label = f"{key.capitalize()} {value}"
            if not starts or starts[-1][0] != label:
                starts.append((label, number))
    return starts


def replay_page(trace: Trace, game: Game | None, heading: str = "") -> str:
    """Every step is played again and checked. Without a game, it shows the trace's own words."""
    gallery, steps = Gallery(), trace["steps"]
    data = {
        "views": _drawn(trace, game, gallery) if game else _as_recorded(trace),
        "shapes": gallery.shapes,
        "names": trace["bots"],
        "colours": game.colours if game else SEAT_COLOURS,
        "seats": [step["seat"] for step in steps],
        "when": [step.get("when", {}) for step in steps],
        "rounds": _rounds(trace),
        "scores": [moment["scores"] for moment in (trace["start"], *steps)],
        "result": views.result(trace["bots"], trace["winner"], trace["finished"]),
    }
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    return pages.render(
        "replay",
        title=NOT_XML.sub("", views.title(trace["game"])),
        heading=NOT_XML.sub("", heading or trace.get("table", "")),
        as_recorded=game is None,
        data=base64.b64encode(packed).decode(),
    )
