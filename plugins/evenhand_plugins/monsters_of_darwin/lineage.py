"""A campaign's monsters as a gallery and as family trees."""

from collections.abc import Sequence
from functools import cache
from typing import TypedDict

from evenhand import Picture
from evenhand_plugins.monsters_of_darwin import art
from evenhand_plugins.monsters_of_darwin.genes import FOUNDERS
from evenhand_plugins.monsters_of_darwin.view import name_of

GALLERY, TREES, GENERATIONS = 18, 2, 4
COLUMN, ROW = 116, 168
Monster = tuple[int, int]
"""A seat, and a place in its collection."""


class Collection(TypedDict):
    """One player's monsters, by place."""

    genes: list[list[int]]
    parents: list[list[int]]
    """A place in this collection, and one in the other player's."""


class Families:
    """Its `founders`, `gallery` and `trees` are SVG by caption."""

    def __init__(self, founders: Sequence[str], collections: Sequence[Collection]) -> None:
        self._founders, self._collections = founders, collections
        children = [
            (seat, place)
            for seat, collection in enumerate(collections)
            for place in range(FOUNDERS, len(collection["genes"]))
        ]
        self._latest = sorted(children, key=lambda monster: -monster[1])
        self.leaves = cache(self._leaves)

    def genes(self, monster: Monster) -> list[int]:
        return self._collections[monster[0]]["genes"][monster[1]]

    def name(self, monster: Monster) -> str:
        return name_of(self._founders, self.genes(monster), monster[1])

    def parents(self, monster: Monster) -> list[Monster]:
        seat, place = monster
        own, other = self._collections[seat]["parents"][place]
        return [(seat, own), (1 - seat, other)] if place >= FOUNDERS else []

    def _leaves(self, monster: Monster, generations: int) -> int:
        """How many columns its tree needs."""
        above = self.parents(monster) if generations > 1 else []
        return sum(self.leaves(parent, generations - 1) for parent in above) or 1

    def _depth(self, monster: Monster, generations: int) -> int:
        above = self.parents(monster) if generations > 1 else []
        return 1 + max((self._depth(parent, generations - 1) for parent in above), default=0)

    def _tree(self, monster: Monster) -> Picture:
        rows = self._depth(monster, GENERATIONS)
        picture = Picture(COLUMN * self.leaves(monster, rows), ROW * rows - 16)
        picture.rect(0, 0, picture.width, picture.height, rx=10, fill=art.PAPER)
        self._draw(picture, monster, 0, rows)
        return picture

    def _draw(self, picture: Picture, monster: Monster, left: float, generations: int) -> float:
        x, y = left + COLUMN * self.leaves(monster, generations) / 2, ROW * (generations - 1)
        for parent in self.parents(monster) if generations > 1 else []:
            above = self._draw(picture, parent, left, generations - 1)
            picture.path(
                f"M{above} {y - 24}v12H{x}v16", fill="none", stroke="#8a7a63", stroke_width=2
            )
            left += COLUMN * self.leaves(parent, generations - 1)
        genes = self.genes(monster)
        art.monster(picture.group(x, y + 58, 0.55), genes)
        picture.text(
            x, y + 122, self.name(monster)[:17], 12, "middle", fill=art.INK, font_weight=600
        )
        picture.text(x, y + 137, art.briefly(genes), 12, "middle", fill=art.INK)
        return x

    def _caption(self, monster: Monster) -> str:
        return f"{self.name(monster)}, of player {monster[0] + 1}"

    def _card(self, monster: Monster) -> str:
        return art.card_face(self.name(monster), self.genes(monster)).svg()

    def founders(self) -> dict[str, str]:
        return {name: self._card((0, place)) for place, name in enumerate(self._founders)}

    def gallery(self) -> dict[str, str]:
        """The latest children."""
        return {self._caption(monster): self._card(monster) for monster in self._latest[:GALLERY]}

    def trees(self) -> dict[str, str]:
        """The widest."""
        widest = sorted(self._latest, key=lambda monster: -self.leaves(monster, GENERATIONS))
        return {self._caption(monster): self._tree(monster).svg() for monster in widest[:TREES]}
