"""Pictures that plugins draw for reports, replays and play. Text in them always stays text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
Pick = tuple[int, ...]


def _value(value: Any) -> str:
    text = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
    return escape(NOT_XML.sub("", text))


@dataclass(frozen=True)
class Shape:
    tag: str
    attributes: dict[str, Any]
    inside: "str | Picture" = ""

    def svg(self) -> str:
        style = dict(self.attributes)
        action, pick, tip = (style.pop(key, None) for key in ("action", "pick", "tip"))
        style["data_action"] = None if action is None else int(action)
        style["data_pick"] = None if pick is None else ",".join(str(int(n)) for n in pick)
        written = "".join(
            f' {key.replace("_", "-")}="{_value(value)}"'
            for key, value in style.items()
            if value is not None
        )
        inside = f"<title>{_value(tip)}</title>" if tip else ""
        if isinstance(self.inside, Picture):
            inside += "".join(shape.svg() for shape in self.inside.shapes)
        else:
            inside += _value(self.inside)
        return f"<{self.tag}{written}>{inside}</{self.tag}>"


@dataclass(frozen=True)
class Button:
    label: str
    action: int | None = None
    pick: Pick | None = None


class Picture:
    """Shapes on a canvas, in SVG's units. Keywords are SVG attributes, as in `stroke_width=2`.

    Three more keywords go on any shape or group: `tip`, the text shown on hovering; `action`,
    which a click takes; and `pick`, whole numbers with which a click has the game drawn again.
    """

    def __init__(self, width: float = 0, height: float = 0) -> None:
        self.width, self.height = width, height
        self.shapes: list[Shape] = []
        self.buttons: list[Button] = []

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

    def group(self, x: float = 0, y: float = 0, scale: float = 1, **style: Any) -> "Picture":
        """A part to draw in, with its own origin. It is clicked as one."""
        part = Picture()
        moved = f"translate({x:.1f} {y:.1f}) scale({scale:g})" if x or y or scale != 1 else None
        self._add("g", part, **{"transform": moved} | style)
        return part

    def button(self, label: str, action: int | None = None, pick: Pick | None = None) -> None:
        """A button under the picture, for what has no place in it."""
        self.buttons.append(Button(label, action, pick))

    def svg(self) -> str:
        width, height = _value(self.width), _value(self.height)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{width}" height="{height}" font-family="system-ui, sans-serif">'
            f"{''.join(shape.svg() for shape in self.shapes)}</svg>"
        )
