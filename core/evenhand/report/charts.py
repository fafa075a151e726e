"""The few chart shapes that reports use. Rows are dictionaries with fixed keys, so that users'
names are only ever data or titles, never field names or expressions."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt

Rows = Sequence[Mapping[str, Any]]
BLUE, ORANGE, GREY, INK = "#2166ac", "#d95f02", "#8c949c", "#24292f"
DARK_RED, LIGHT_GREY = "#8f1616", "#c8ced4"
PALETTE = [BLUE, "#a560c8", "#56b4e9", INK, "#b59b6a", "#4b2991", "#d9a6d4", GREY]
"""For groups that are neither good nor bad, so it has no green, orange or red."""
Colours = Sequence[str] | Mapping[str, str]
"""In the order of the groups, or by group."""
BOX = ("minimum", "q1", "median", "q3", "maximum")
WIDTH, HEIGHT = 300, 200
_FREE = {"zero": False, "padding": 10}


def _base(rows: Rows) -> Any:
    return alt.Chart({"values": list(rows)})


def _colours(rows: Rows, colours: Colours = PALETTE, named: bool = True) -> Any:
    groups = list(dict.fromkeys(row.get("group", "") for row in rows))
    if isinstance(colours, Mapping):
        colours = [colours[group] for group in groups]
    legend = (
        {"orient": "bottom", "title": None, "columns": 3} if named and len(groups) > 1 else None
    )
    return alt.Color("group:N", scale={"domain": groups, "range": list(colours)}, legend=legend)


def _guides(channel: str, values: Sequence[float | None]) -> list[Any]:
    rows = [{"at": value} for value in values if value is not None]
    rule = _base(rows).mark_rule(strokeDash=[4, 3], color=INK).encode(**{channel: "at:Q"})
    return [rule] if rows else []


def intervals(
    rows: Rows,
    title: str,
    guides: Sequence[float | None] = (),
    format_: str = ",~f",
    colours: Colours = PALETTE,
    width: int = WIDTH,
    legend: bool = True,
) -> Any:
    """A dot and its interval for each row: label, mean, low, high and perhaps group."""
    rows = [{"group": "", **row} for row in rows]
    labels = list(dict.fromkeys(row["label"] for row in rows))
    shared = {
        "y": alt.Y("label:N", sort=labels, title=None),
        "color": _colours(rows, colours, legend),
    }
    if len(labels) < len(rows):
        shared["yOffset"] = alt.YOffset("group:N", sort=None)
    base = _base(rows).encode(**shared)
    x = alt.X("mean:Q", title=title, scale=_FREE, axis={"format": format_, "tickCount": 4})
    bars = base.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", title=title), x2="high:Q")
    dots = base.mark_circle(size=70, opacity=1).encode(x=x)
    height = max(24 * len(labels), 15 * len(rows), 50)
    return alt.layer(dots, bars, *_guides("x", guides), width=width, height=height)


def scatter(
    rows: Rows,
    x_title: str,
    y_title: str,
    x_guides: Sequence[float | None] = (),
    y_guides: Sequence[float | None] = (),
    diagonal: bool = False,
) -> Any:
    """Rows of x, y, group and size."""
    layers = [
        _base(rows)
        .mark_circle(opacity=0.75)
        .encode(
            x=alt.X("x:Q", title=x_title, scale=_FREE, axis={"tickCount": 4}),
            y=alt.Y("y:Q", title=y_title, scale=_FREE, axis={"tickCount": 4}),
            color=_colours(rows),
            size=alt.Size("size:Q", scale=None),
        )
    ]
    if diagonal:
        values = [row[axis] for row in rows for axis in "xy"]
        ends = [{"x": end, "y": end} for end in (min(values), max(values))]
        layers.append(_base(ends).mark_line(color=GREY, strokeWidth=1).encode(x="x:Q", y="y:Q"))
    guides = [*_guides("x", x_guides), *_guides("y", y_guides)]
    return alt.layer(*layers, *guides, width=WIDTH, height=HEIGHT)


def lines(rows: Rows, x_title: str, y_title: str, guides: Sequence[float | None] = ()) -> Any:
    """Rows of x, y and group."""
    chart = (
        _base(rows)
        .mark_line(strokeWidth=1.5)
        .encode(
            x=alt.X(
                "x:Q", title=x_title, axis={"format": "~s", "tickCount": 4}, scale={"nice": False}
            ),
            y=alt.Y("y:Q", title=y_title, scale=_FREE),
            color=_colours(rows),
        )
    )
    return alt.layer(chart, *_guides("y", guides), width=WIDTH, height=HEIGHT)


def bars(rows: Rows, x_title: str, y_title: str) -> Any:
    """A histogram: rows of start, end and share."""
    return (
        _base(rows)
        .mark_rect(color=BLUE, stroke="white", strokeWidth=0.5)
        .encode(
            x=alt.X(
                "start:Q",
                title=x_title,
                scale={"zero": False, "nice": False},
                axis={"tickMinStep": 1},
            ),
            x2="end:Q",
            y=alt.Y("share:Q", title=y_title, axis={"format": ".0%"}),
            y2=alt.datum(0),
        )
        .properties(width=WIDTH + 100, height=HEIGHT)
    )


def boxes(rows: Rows, x_title: str, y_title: str) -> Any:
    """Rows of value and each of `BOX`."""
    x = alt.X("value:N", sort=None, title=x_title, axis={"labelOverlap": True, "labelAngle": 0})
    base, size = _base(rows).encode(x=x), min(24, 0.6 * WIDTH / len(rows))
    y = alt.Y("minimum:Q", title=y_title, scale=_FREE)
    whiskers = base.mark_rule(color=GREY).encode(y=y, y2="maximum:Q")
    box = base.mark_bar(size=size, color=BLUE, opacity=0.6).encode(
        y=alt.Y("q1:Q", title=y_title), y2="q3:Q"
    )
    median = base.mark_tick(size=size, color=INK, thickness=2).encode(
        y=alt.Y("median:Q", title=y_title)
    )
    return alt.layer(whiskers, box, median, width=WIDTH, height=HEIGHT)


def heat_map(rows: Rows, names: Sequence[str], title: str) -> Any:
    """Rows of row, column and share, coloured around one half."""
    base = _base(rows).encode(
        x=alt.X(
            "column:N", sort=list(names), title=None, axis={"orient": "top", "labelAngle": -30}
        ),
        y=alt.Y("row:N", sort=list(names), title=None),
    )
    scale = {
        "domain": [0, 0.5, 1],
        "range": ["#f1a340", "#f7f7f7", "#67a9cf"],
        "interpolate": "rgb",
    }
    cells = base.mark_rect().encode(color=alt.Color("share:Q", scale=scale, legend=None))
    text = base.mark_text(color=INK).encode(text=alt.Text("share:Q", format=".0%"))
    return alt.layer(cells, text, width=56 * len(names), height=32 * len(names), title=title)
