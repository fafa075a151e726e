"""Monsters drawn from their genes. Each part keeps the shape and colour of its starting monster.

A monster is drawn about the middle of its body, some 200 units across. Paired parts are drawn for
the right-hand side, and mirrored.
"""

from collections.abc import Sequence
from typing import Any

from evenhand import Array, Picture
from evenhand_plugins.monsters_of_darwin.genes import (
    ARMS,
    ATTACK,
    BODY,
    DEFENCE,
    ELEMENT,
    ELEMENTS,
    FULL_FORCE,
    HEAD,
    LEGS,
    TAIL,
    WINGS,
)

CARD_WIDTH, CARD_HEIGHT = 160, 224
INK, PAPER = "#2e2620", "#f7efdc"
ELEMENT_COLOURS = ("#5b7f9e", "#7a6a2f", "#1f7a80", "#b8471f")
_SKINS = ("#8fb8de", "#b79ad1", "#9a9a8c", "#a9744f", "#7fb069", "#e58f7b", "#d9482b", "#eab543")
_LINE: dict[str, Any] = {"stroke": INK, "stroke_width": 2.5, "stroke_linejoin": "round"}

_WINGS = (
    "M14 -20Q50 -74 96 -66L80 -50L92 -44L72 -32L82 -22L58 -16L62 -4L20 0Z",
    "M12 -12C30 -84 104 -76 84 -26Q74 -10 56 -8C96 10 62 52 14 6Z",
    "M16 -14L34 -58L46 -36L64 -52L62 -22L40 -6Z",
    "M16 -18L26 -46L34 -28L48 -42L48 -22L64 -26L46 -4Z",
    "M18 -14Q46 -48 64 -28Q56 -24 62 -12Q50 -12 50 2Z",
    "M16 -10Q36 -64 76 -56Q62 -44 80 -32Q62 -28 70 -10Q46 -14 30 4Z",
    "M14 -16L52 -80L98 -34Q78 -42 74 -16Q58 -30 48 -4Q36 -14 22 0Z",
    "M14 -16L44 -56L74 -38Q58 -38 58 -22Q44 -30 40 -10Z",
)
_TAILS = (
    "M0 24L-70 34L-54 44L-72 58L-48 58L-54 76L4 40Z",
    "M0 26Q-46 26 -60 60Q-30 70 2 42Z",
    "M0 28L-50 42L-58 30L-78 42L-72 64L-52 60L-48 52L0 42Z",
    "M-10 30Q-44 44 -50 28Q-50 14 -62 18Q-70 30 -56 46Q-36 56 -8 38Z",
    "M0 24Q-40 20 -52 40Q-62 56 -82 48Q-56 78 0 44Z",
    "M0 28L-46 38L-70 22L-62 46L-76 66L-44 52L0 42Z",
    "M0 22Q-50 44 -70 14L-60 10L-84 -10L-86 22L-78 18Q-64 70 2 44Z",
    "M0 32Q-44 60 -60 30L-50 28L-70 8L-74 36L-66 32Q-48 70 0 40Z",
)
_LEGS = (
    "M8 28L22 28L18 64L34 76L18 73L14 84L10 73L-1 77L11 64Z",
    "M8 30L14 28L32 54L24 76L34 80L16 80L24 55Z",
    "M2 26L30 24L32 64L40 68L40 80L4 80Z",
    "M4 26L28 24L26 62L30 80L21 80L18 72L15 80L7 80L10 60Z",
    "M10 20Q62 18 44 58L62 80L48 76L42 82L36 76L24 80L28 52L8 42Z",
    "M16 20L58 32L72 66L52 42L28 36L46 52L50 80L36 58L8 40Z",
    "M6 24Q42 22 34 52L28 66L44 80L8 80L14 60Q0 44 6 24Z",
    "M6 28L20 26L30 48L18 70L36 70L30 80L8 80L18 50Z",
)
_ARMS = (
    "M20 -14L48 2L64 -6L58 6L70 12L56 14L58 26L44 12L20 0Z",
    "M16 -10L44 -2L58 -22L63 -18L48 6L16 -2Z",
    "M22 -24L52 -16L60 18L70 24L66 44L42 44L40 22L40 4L22 2Z",
    "M22 -16L50 2L60 26L52 24L48 32L36 12L20 4Z",
    "M22 -6L46 8L64 2L58 14L68 22L56 24L54 36L42 18L20 6Z",
    "M22 -4L44 0Q38 -34 66 -40L60 -16L80 -30Q86 6 52 10L22 8Z",
    "M20 -14L44 4L56 -4L66 6L57 6L64 18L54 14L52 24L40 16L18 2Z",
    "M14 -12L50 4L52 -26L45 -34L53 -32L55 -44L58 -32L66 -35L58 -25L56 44L51 44L50 12L14 -2Z",
)
_BODIES = (
    "M0 -34Q36 -30 26 14L16 32L9 28L0 44L-9 28L-16 32L-26 14Q-36 -30 0 -34Z",
    "M0 -34Q26 -30 18 -8Q30 4 20 18Q22 40 0 46Q-22 40 -20 18Q-30 4 -18 -8Q-26 -30 0 -34Z",
    "M-24 -34H24L38 -16L30 38H-30L-38 -16Z",
    "M0 -34C46 -34 46 42 0 42C-46 42 -46 -34 0 -34Z",
    "M0 -34C22 -34 62 42 0 42C-62 42 -22 -34 0 -34Z",
    "M0 -32Q30 -32 44 -6L36 2L42 12Q30 38 0 38Q-30 38 -42 12L-36 2L-44 -6Q-30 -32 0 -32Z",
    "M-14 -36H14L32 -18L26 -10L34 4L26 10Q30 42 0 44Q-30 42 -26 10L-34 4L-26 -10L-32 -18Z",
    "M-18 -32H18Q24 -8 16 4Q32 38 0 40Q-32 38 -16 4Q-24 -8 -18 -32Z",
)
# Each head: its outline; a muzzle, beak or teeth; and its right eye's place and size.
_HEADS = (
    (
        "M-22 0L-28 -30L-12 -20L0 -38L12 -20L28 -30L22 0Q18 22 0 22Q-18 22 -22 0Z",
        "M-8 4H8L0 24Z",
        (10, -4, 6),
    ),
    ("M-4 -16L-34 -40L-16 -12A22 20 0 1 0 16 -12L34 -40L4 -16Z", "M-4 12H4L0 18Z", (12, 0, 9)),
    (
        "M-18 -24H18L22 -8L32 -12L26 6V22H-26V6L-32 -12L-22 -8Z",
        "M-16 17V5L-10 12H10L16 5V17Z",
        (9, -8, 4),
    ),
    (
        "M-14 -18L-30 -30L-25 -4Q-28 24 0 24Q28 24 25 -4L30 -30L14 -18Z",
        "M-12 18Q-26 14 -22 0L-12 9Q0 0 12 9L22 0Q26 14 12 18Z",
        (10, -7, 4),
    ),
    (
        "M-4 -12C-8 -34 -36 -30 -28 -4C-44 28 44 28 28 -4C36 -30 8 -34 4 -12Z",
        "M-22 6Q0 14 22 6Q0 22 -22 6Z",
        (17, -15, 7),
    ),
    (
        "M-26 22Q-28 2 -16 -2L-19 -22H-12L-9 -4H9L12 -22H19L16 -2Q28 2 26 22Z",
        "M-10 9L-5 17L0 9L5 17L10 9Z",
        (16, -24, 7),
    ),
    (
        "M-10 -18L-30 -42L-23 -8L-26 2L-12 28H12L26 2L23 -8L30 -42L10 -18Z",
        "M-11 14L-7 25L-3 16H3L7 25L11 14Z",
        (11, -4, 5),
    ),
    (
        (
            "M-8 -18Q-18 -22 -16 -36Q-28 -24 -19 -8L-38 -10L-20 8L0 26L20 8L38 -10L19 -8Q28 -24 16"
            " -36Q18 -22 8 -18Z"
        ),
        "M-12 7Q0 11 12 7Q0 22 -12 7Z",
        (9, -4, 5),
    ),
)


def monster(at: Picture, genes: Array | Sequence[int]) -> None:
    def part(outlines: Sequence[str], gene: int, paired: bool = True) -> None:
        for mirror in (None, "scale(-1 1)")[: 1 + paired]:
            inked.path(outlines[genes[gene]], fill=_SKINS[genes[gene]], transform=mirror)

    inked = at.group(**_LINE)
    part(_WINGS, WINGS)
    part(_TAILS, TAIL, paired=False)
    part(_LEGS, LEGS)
    part(_ARMS, ARMS)
    part(_BODIES, BODY, paired=False)
    inked.ellipse(0, 12, 12, 17, fill="white", fill_opacity=0.35, stroke="none")
    outline, mouth, (x, y, size) = _HEADS[genes[HEAD]]
    head = inked.group(0, -46)
    head.path(outline, fill=_SKINS[genes[HEAD]])
    head.path(mouth, fill="#fff8e1", stroke_width=1.8)
    for side in (-1, 1):
        head.circle(side * x, y, size, fill="white", stroke_width=1.8)
        head.circle(side * x, y + 1, size * 0.45, fill=INK, stroke="none")


def described(genes: Array | Sequence[int]) -> str:
    return f"{ELEMENTS[genes[ELEMENT]]}, attack {genes[ATTACK]}, defence {genes[DEFENCE]}"


def card_back(at: Picture) -> None:
    at.rect(
        2, 2, CARD_WIDTH - 4, CARD_HEIGHT - 4, rx=10, fill="#553a2e", stroke=PAPER, stroke_width=4
    )
    for way in (-1, 1):
        helix = f"M80 42q{60 * way} 35 0 70t0 70"
        at.path(helix, fill="none", stroke="#d9b56a", stroke_width=6, stroke_linecap="round")


def draw_card(
    at: Picture, name: str, genes: Array | Sequence[int], force: int = FULL_FORCE
) -> None:
    colour, middle = ELEMENT_COLOURS[genes[ELEMENT]], CARD_WIDTH / 2
    at.rect(2, 2, CARD_WIDTH - 4, CARD_HEIGHT - 4, rx=10, fill=PAPER, stroke=colour, stroke_width=4)
    name = name if len(name) < 22 else name[:20] + "…"
    at.text(middle, 26, name, min(20, 250 / len(name)), "middle", fill=INK, font_weight=600)
    monster(at.group(middle, 102, 0.74), genes)
    for point in range(FULL_FORCE):
        fill = "#c2263a" if point < force else "none"
        at.circle(30 + 20 * point, 176, 7, fill=fill, stroke="#c2263a", stroke_width=2)
    at.path(f"M2 189H{CARD_WIDTH - 2}V212q0 10 -10 10H12q-10 0 -10 -10Z", fill=colour)
    at.text(10, 213, ELEMENTS[genes[ELEMENT]], 20, fill="white")
    stats = f"A{genes[ATTACK]} D{genes[DEFENCE]}"
    at.text(CARD_WIDTH - 10, 213, stats, 22, "end", fill="white", font_weight=700)


def card_face(name: str, genes: Array | Sequence[int]) -> Picture:
    picture = Picture(CARD_WIDTH, CARD_HEIGHT)
    draw_card(picture, name, genes)
    return picture


def briefly(genes: Array | Sequence[int]) -> str:
    return f"{ELEMENTS[genes[ELEMENT]]}, A{genes[ATTACK]} D{genes[DEFENCE]}"
