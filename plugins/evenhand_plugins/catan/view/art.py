"""Small drawings, each about 40 wide round its origin."""

from evenhand import Picture

INK, PAPER, SEA, SAND, GOLD, RED = "#2b2620", "#fbf5e4", "#3f86b8", "#ead9a6", "#ffd84a", "#c0271d"
SEATS = ("#d6342c", "#2350c4", "#8a3fb5", "#f08a1c")
LAND = ("#ecc64e", "#9aa1ad", "#cf7a4a", "#3f8a4d", "#a6cf6a", "#e3d3a3")
"""By resource; the desert's is last."""
DOTS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}


def _cereal(art: Picture) -> None:
    for lean in (-24, 0, 24):
        ear = art.group(transform=f"rotate({lean} 0 16)", fill="#f9e49a", stroke="#8a6414")
        ear.path("M0 16V-10M0 -9q-5-5 0-11q5 6 0 11M0 -3q-6-1-6-8q6 1 6 8q0-7 6-8q0 7-6 8")


def _mineral(art: Picture) -> None:
    art.path("M-21 14L-9-7L-3 1L6-16L21 14Z", fill="#5d6472", stroke="#3a3f49")
    art.path("M6-16L11-6L7-8L4-4L1-7ZM-9-7L-5-2L-9-1L-12-2Z", fill="white")


def _clay(art: Picture) -> None:
    for x, y in ((-18, 4), (1, 4), (-8.5, -7)):
        art.rect(x, y, 17, 10, rx=1.5, fill="#a53f24", stroke="#f3d3b8")


def _wood(art: Picture) -> None:
    for x, y, scale in ((-10, 2, 0.8), (7, 0, 1.0)):
        tree = art.group(x, y, scale)
        tree.rect(-2, 9, 4, 7, fill="#5b3a1e")
        tree.path("M0-18L8-5H4L12 10H-12L-4-5H-8Z", fill="#1d5a30", stroke="#bfe3b0")


def _wool(art: Picture) -> None:
    art.path("M-8 6v9M5 6v9", stroke=INK, stroke_width=3)
    fleece = "M-13-5a6 6 0 0 1 9-4a6 6 0 0 1 10 1a6 6 0 0 1 4 10a6 6 0 0 1-9 6a7 7 0 0 1-10-1"
    art.path(fleece + "a7 7 0 0 1-4-12Z", fill="white", stroke="#76806a")
    art.ellipse(13, -4, 6, 4.5, fill=INK)


def _desert(art: Picture) -> None:
    cactus = "M0 15V-14M0 5h-9v-10M0 0h9v-9"
    art.path(cactus, fill="none", stroke="#6f8f4c", stroke_width=5, stroke_linecap="round")


def resource(art: Picture, kind: int) -> None:
    (_cereal, _mineral, _clay, _wood, _wool, _desert)[kind](art)


def building(art: Picture, seat: int, city: bool) -> None:
    outline = "M-17 13V-9L-8-19L1-9V-3H17V13Z" if city else "M-11 11V-3L0-14L11-3V11Z"
    art.path(outline, fill=SEATS[seat], stroke=INK, stroke_width=2.5, stroke_linejoin="round")


def robber(art: Picture) -> None:
    art.path(
        "M-12 19q0-8 5-10q-6-11 2-18a8.5 8.5 0 1 1 10 0q8 7 2 18q5 2 5 10Z",
        fill=INK,
        stroke="white",
    )


def die(art: Picture, face: int) -> None:
    art.rect(-18, -18, 36, 36, rx=7, fill="white", stroke=INK)
    for dot in map(int, DOTS[face]):
        art.circle(dot % 3 * 9 - 9, dot // 3 * 9 - 9, 3.3, fill=INK)
