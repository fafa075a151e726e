"""Win rates with their intervals, along deviations, move limits or a pack's levels."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt

from evenhand import Estimate, charts

WIDE = 900
_RATE: dict[str, Any] = {
    "title": "win rate",
    "scale": {"domain": [0, 1]},
    "axis": {"format": ".0%"},
}
_MOST_LABELS = 45


def along(rates: Mapping[float, Estimate], key: str, title: str, mark: float) -> Any:
    """A line in its band, with a rule at the present value."""
    rows = [{key: value, **rate.json()} for value, rate in rates.items()]
    x = alt.X(f"{key}:Q", title=title, scale={"nice": False, "zero": False}, axis={"tickCount": 8})
    base = alt.Chart({"values": rows}).encode(x=x)
    band = base.mark_area(opacity=0.25, color=charts.BLUE).encode(
        y=alt.Y("low:Q", **_RATE), y2="high:Q"
    )
    line = base.mark_line(color=charts.BLUE, point={"size": 18, "color": charts.BLUE}).encode(
        y="mean:Q"
    )
    rule = alt.Chart({"values": [{key: mark}]}).mark_rule(strokeDash=[4, 3]).encode(x=x)
    return alt.layer(band, line, rule, width=400, height=240)


def over_levels(
    lines: Mapping[str, Mapping[str, Estimate]],
    colours: Sequence[str],
    flagged: Sequence[tuple[str, float, str]] = (),
) -> Any:
    """Each line's win rates by level. A flagged point is a level, a win rate and a label."""
    rows = [
        {"name": name, "group": group, **rate.json()}
        for group, rates in lines.items()
        for name, rate in rates.items()
    ]
    points = [{"name": name, "mean": mean, "flag": flag} for name, mean, flag in flagged]
    names, groups = list(dict.fromkeys(row["name"] for row in rows)), list(lines)
    shown = names[:: -(-len(names) // _MOST_LABELS)]
    axis: Any = {"values": shown, "labelAngle": -40, "labelLimit": 120}
    x = alt.X("name:N", scale={"domain": names}, title=None, axis=axis)
    legend: Any = {"orient": "top", "title": None}
    colour = alt.Color("group:N", scale={"domain": groups, "range": list(colours)}, legend=legend)
    base = alt.Chart({"values": rows}).encode(x=x, color=colour)
    marks = alt.Chart({"values": points}).encode(x=x, y="mean:Q")
    layers = [
        base.mark_rule().encode(y=alt.Y("low:Q", **_RATE), y2="high:Q"),
        base.mark_line(strokeWidth=1.8, point={"size": 22}).encode(y="mean:Q"),
        marks.mark_point(size=170, color=charts.ORANGE, strokeWidth=2.5),
        marks.mark_text(dy=-15, color=charts.ORANGE, fontWeight="bold").encode(text="flag:N"),
    ]
    return alt.layer(*layers, width=min(WIDE, 200 + 70 * len(names)), height=300)
