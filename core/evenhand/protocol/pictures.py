"""Pictures that plugins draw for reports, replays and play. Text in them always stays text."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from html import escape
from typing import Any

from evenhand.files import NOT_XML
from evenhand.protocol.lines import wrapped

SEAT_COLOURS = (
    "#2b6cb0", "#d9480f", "#2f855a", "#805ad5", "#b7791f", "#c2255c", "#0b7285", "#5c677d",
)  # fmt: skip
Pick = tuple[int, ...]
LINE = 1.2  # from one baseline to the next, in font sizes


def _value(value: Any) -> str:
    text = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
    return escape(NOT_XML.sub("", text))


@dataclass(eq=False)
class Shape:
    tag: str
    attributes: dict[str, Any]
    inside: "str | Picture" = ""

    def opening(self) -> str:
        """Its SVG up to the shapes inside it."""
        style = dict(self.attributes)
        action, pick, tip = (style.pop(key, None) for key in ("action", "pick", "tip"))
        style["data_action"] = None if action is None else int(action)
        style["data_pick"] = None if pick is None else ",".join(str(int(n)) for n in pick)
        style["data_swipe"] = "" if style.pop("swipe", None) else None
        written = "".join(
            f' {key.replace("_", "-")}="{_value(value)}"'
            for key, value in style.items()
            if value is not None
        )
        inside = f"<title>{_value(tip)}</title>" if tip else ""
        if not isinstance(self.inside, Picture):
            inside += _value(self.inside)
        return f"<{self.tag}{written}>{inside}"

    @property
    def children(self) -> list["Shape"]:
        return self.inside.shapes if isinstance(self.inside, Picture) else []

    def svg(self) -> str:
        return f"{self.opening()}{''.join(shape.svg() for shape in self.children)}</{self.tag}>"

    def walk(self) -> Iterator["Shape"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Stamp(Shape):
    """A group that is finished, and that many pictures share."""

    @cached_property
    def _svg(self) -> str:
        return super().svg()

    def svg(self) -> str:
        return self._svg


@lru_cache(2048, typed=True)
def _stamp(draw: Callable[..., None], *values: Hashable) -> Stamp:
    draw(part := Picture(), *values)
    return Stamp("g", {}, part)


@dataclass(frozen=True)
class Button:
    label: str
    action: int | None = None
    pick: Pick | None = None


@dataclass(frozen=True)
class StandingOrder:
    label: str
    action: int | None
    ticked: bool


class Picture:
    """Shapes on a canvas, in SVG's units. Keywords are SVG attributes, as in `stroke_width=2`.

    Four more keywords go on any shape or group: `tip`, the text shown on hovering; `action`,
    which a click takes; `pick`, whole numbers with which a click has the game drawn again; and
    `swipe`, which makes a swipe from it a click on it and then on its neighbour that way.
    """

    def __init__(self, width: float = 0, height: float = 0) -> None:
        self.width, self.height = width, height
        self.shapes: list[Shape] = []
        self.buttons: list[Button] = []
        self._orders: list[StandingOrder] = []

    def _add(self, tag: str, inside: "str | Picture" = "", /, **attributes: Any) -> None:
        self.shapes.append(Shape(tag, attributes, inside))

    def rect(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        self._add("rect", x=x, y=y, width=width, height=height, **style)

    def circle(self, x: float, y: float, radius: float, **style: Any) -> None:
        self._add("circle", cx=x, cy=y, r=radius, **style)

    def ellipse(self, x: float, y: float, across: float, down: float, **style: Any) -> None:
        self._add("ellipse", cx=x, cy=y, rx=across, ry=down, **style)

    def line(self, x1: float, y1: float, x2: float, y2: float, **style: Any) -> None:
        self._add("line", x1=x1, y1=y1, x2=x2, y2=y2, **{"stroke": "black"} | style)

    def polygon(self, points: Iterable[tuple[float, float]], **style: Any) -> None:
        self._add("polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), **style)

    def path(self, outline: str, **style: Any) -> None:
        self._add("path", d=outline, **style)

    def text(
        self, x: float, y: float, text: object, size: float = 14, align: str = "start", **style: Any
    ) -> None:
        """`y` is the baseline; `align` is "start", "middle" or "end"."""
        self._add("text", str(text), x=x, y=y, font_size=size, text_anchor=align, **style)

    def paragraph(
        self, x: float, y: float, text: str, width: float, size: float = 14, **style: Any
    ) -> float:
        """Text on as many lines as it needs. `y` is its top, and its bottom is returned."""
        lines, size = wrapped(text, width, size, "font_weight" in style)
        for number, line in enumerate(lines):
            self.text(x, y + size * (LINE * number + 0.95), line, round(size, 1), **style)
        return y + size * LINE * len(lines)

    def group(self, x: float = 0, y: float = 0, scale: float = 1, **style: Any) -> "Picture":
        """A part to draw in, with its own origin. It is clicked as one."""
        part = Picture()
        moved = f"translate({x:.1f} {y:.1f}) scale({scale:g})" if x or y or scale != 1 else None
        self._add("g", part, **{"transform": moved} | style)
        return part

    def stamp(self, draw: Callable[..., None], *values: Hashable) -> None:
        """What `draw(part, *values)` draws, which is kept for the next picture with those values.

        It must depend on nothing else. Use it for a board or a card: a replay has many pictures.
        """
        self.shapes.append(_stamp(draw, *values))

    def button(self, label: str, action: int | None = None, pick: Pick | None = None) -> None:
        """A button under the picture, for what has no place in it."""
        self.buttons.append(Button(label, action, pick))

    def standing_order(self, label: str, action: int | None, ticked: bool = False) -> None:
        """A tick box. While it is ticked, the action is taken unasked; None where it is not due."""
        self._orders.append(StandingOrder(label, action, ticked))

    def clicks(self) -> tuple[set[int], set[Pick]]:
        """The actions and the picks that its shapes and buttons offer."""
        marks = [shape.attributes for shape in self.root().walk()] + [*map(vars, self.buttons)]
        marks += map(vars, self._orders)
        actions = {int(m["action"]) for m in marks if m.get("action") is not None}
        return actions, {tuple(map(int, m["pick"])) for m in marks if m.get("pick") is not None}

    def root(self) -> Shape:
        """The whole picture as one shape."""
        canvas = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"0 0 {_value(self.width)} {_value(self.height)}",
            "width": self.width,
            "height": self.height,
            "font_family": "system-ui, sans-serif",
        }
        return Shape("svg", canvas, self)

    def svg(self) -> str:
        return self.root().svg()
