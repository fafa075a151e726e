"""PyCatan's `Materials`. Agents of 2024 change one in place, and later ones use it as a tuple."""

import operator
from collections.abc import Callable, Iterable, Iterator

from evenhand_plugins.catan.rules import building
from evenhand_plugins.catan.rules.bundles import KINDS, RESOURCES, counts

COSTS = {
    "town": tuple(counts(building.SETTLEMENT_COST)),
    "city": tuple(counts(building.CITY_COST)),
    "road": tuple(counts(building.ROAD_COST)),
    "card": tuple(counts(building.CARD_COST)),
}
Amounts = Iterable[int]


def _amount(kind: int) -> property:
    return property(operator.itemgetter(kind), lambda self, amount: self.__setitem__(kind, amount))


def _adder(kind: int) -> Callable[["Materials", int], None]:
    def add(self: "Materials", amount: int) -> None:
        self[kind] += amount

    return add


def _each(compare: Callable[[int, int], bool]) -> Callable[["Materials", Amounts], Iterator[bool]]:
    return lambda self, other: map(compare, self, other)


def _pairwise(combine: Callable[[int, int], int]) -> Callable[["Materials", Amounts], "Materials"]:
    return lambda self, other: Materials(*map(combine, self, other))


class Materials(list[int]):
    """Comparisons and arithmetic go resource by resource, as agents expect: `all(a <= b)`."""

    __slots__ = ()
    _fields = tuple(RESOURCES)
    cereal, mineral, clay, wood, wool = map(_amount, range(KINDS))
    add_cereal, add_mineral, add_clay, add_wood, add_wool = map(_adder, range(KINDS))
    __eq__, __lt__, __le__ = map(_each, (operator.eq, operator.lt, operator.le))  # type: ignore[assignment]
    __gt__, __ge__ = map(_each, (operator.gt, operator.ge))  # type: ignore[assignment]
    __add__ = __iadd__ = _pairwise(operator.add)  # type: ignore[assignment]
    __mul__ = __rmul__ = __imul__ = _pairwise(operator.mul)  # type: ignore[assignment]
    __sub__ = _pairwise(operator.sub)

    def __init__(
        self, cereal: int = 0, mineral: int = 0, clay: int = 0, wood: int = 0, wool: int = 0
    ) -> None:
        self[:] = cereal, mineral, clay, wood, wool

    def __ne__(self, other: object) -> bool:
        return not isinstance(other, list | tuple) or list(self) != list(other)

    def __reduce__(self) -> tuple[type, tuple[int, ...]]:
        return Materials, tuple(self)

    def __repr__(self) -> str:
        return f"Materials({', '.join(f'{name}={n}' for name, n in self._asdict().items())})"

    def _asdict(self) -> dict[str, int]:
        return dict(zip(RESOURCES, self, strict=True))

    def _replace(self, **amounts: int) -> "Materials":
        return Materials(**self._asdict() | amounts)

    @classmethod
    def from_ids(cls, ids: int | Amounts, amount: int = 1) -> "Materials":
        named = list(ids) if isinstance(ids, Iterable) else [ids]
        return cls(*[named.count(kind) * amount for kind in range(KINDS)])

    @classmethod
    def from_iterable(cls, iterable: Amounts) -> "Materials":
        return cls(*iterable)

    _make = from_iterable

    @classmethod
    def from_building(cls, building: str) -> "Materials | bool":
        return building in COSTS and cls(*COSTS[building])

    @property
    def array_ids(self) -> list[int]:
        return list(self)

    def replace_negative(self) -> "Materials":
        return Materials(*[max(amount, 0) for amount in self])

    def is_empty(self) -> bool:
        return not any(self)

    def check_negative(self) -> bool:
        return min(self) < 0

    def get_from_id(self, material_constant: int) -> int:
        return self[material_constant]

    def add_from_id(self, material_constant: int | Amounts, amount: int) -> "Materials":
        return self + self.from_ids(material_constant, amount)

    def remove_from_id(self, material_constant: int | Amounts, amount: int) -> "Materials":
        return self - self.from_ids(material_constant, amount)

    def has_more(self, materials: str | Amounts) -> bool:
        """Whether it covers some materials, or the cost of a building by name."""
        cost = COSTS[materials] if isinstance(materials, str) else materials
        return all(map(operator.ge, self, cost))

    def has_this_more_materials(self, materials: object) -> bool:
        """The form of 2024, which says no to what it does not know, and to a debt."""
        cost = COSTS.get(materials) if isinstance(materials, str) else materials
        return isinstance(cost, list | tuple) and min(cost) >= 0 and self.has_more(cost)

    def __to_object__(self) -> dict[str, str]:
        return dict(zip(RESOURCES, map(str, self), strict=True))
