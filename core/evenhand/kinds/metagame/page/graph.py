"""Who beats whom, as arrows round a circle."""

import math

from evenhand.kinds.metagame.summary import Metagame
from evenhand.protocol.pictures import Picture
from evenhand.report.charts import BLUE, GREY, INK

MOST, RADIUS, WIDTH, HEIGHT = 8, 140, 760, 420
LONGEST_NAME, HEAD = 30, 11


def _arrow(picture: Picture, start: complex, end: complex, rate: float) -> None:
    way = (end - start) / abs(end - start)
    neck, label = end - HEAD * way, start + 0.62 * (end - start)
    width = 1 + 12 * (rate - 0.5)
    picture.path(
        f"M{start.real:.1f} {start.imag:.1f}L{neck.real:.1f} {neck.imag:.1f}",
        stroke=GREY,
        stroke_width=width,
    )
    corners = (
        end,
        neck + 1j * way * (HEAD / 2.5 + width / 2),
        neck - 1j * way * (HEAD / 2.5 + width / 2),
    )
    picture.path("M" + "L".join(f"{at.real:.1f} {at.imag:.1f}" for at in corners) + "Z", fill=GREY)
    picture.rect(label.real - 16, label.imag - 9, 32, 18, rx=4, fill="white")
    picture.text(label.real, label.imag + 4, f"{rate:.0%}", 12, "middle", fill=INK)


def who_beats_whom(found: Metagame) -> Picture | None:
    """The most played choices, each as large as its share."""
    choices, picture = found.choices[:MOST], Picture(WIDTH, HEIGHT)
    ways = {c.name: -1j * 1j ** (4 * n / len(choices)) for n, c in enumerate(choices)}
    at = {name: complex(WIDTH, HEIGHT) / 2 + RADIUS * way for name, way in ways.items()}
    sizes = {name: 7 + 24 * math.sqrt(found.equilibrium[name].mean) for name in ways}
    edges = [(choice.name, other) for choice in choices for other in choice.good if other in ways]
    for one, other in edges:
        way = (at[other] - at[one]) / abs(at[other] - at[one])
        ends = at[one] + way * (sizes[one] + 3), at[other] - way * (sizes[other] + 3)
        _arrow(picture, *ends, found.matchups.between(one, other).mean)
    for name, way in ways.items():
        picture.circle(at[name].real, at[name].imag, sizes[name], fill=BLUE)
        label = at[name] + way * (sizes[name] + 12)
        anchor = "middle" if abs(way.real) < 0.2 else "start" if way.real > 0 else "end"
        short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
        picture.text(label.real, label.imag + 5, short, 13, anchor, fill=INK)
    return picture if edges else None
