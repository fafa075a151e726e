"""What a sweep's settings and figures are called in a report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from evenhand.protocol.blocks import Page, Section
from evenhand.report.words import capital, listed, rounded, spaced


@dataclass
class SweepPage(Page):
    """A page that has a say in how a sweep is shown."""

    unit: str = "runs"
    """What each of the figures that are compared was measured on."""
    side_by_side: list[Section] = field(default_factory=list)
    """A few settings in full."""
    covers_sweep: bool = False
    """Whether its verdict is of all settings already, so that it needs no tests."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By figure, as a table would head it: "The winner's lead, in cards"."""
    scales: Mapping[str, float] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    """This and `scales` are by figure too, and are those of a `Wording`."""


@dataclass(frozen=True)
class FigureName:
    title: str
    phrase: str
    """The title, for the middle of a sentence."""
    scale: float
    unit: str

    @classmethod
    def of(cls, figure: str, page: SweepPage) -> "FigureName":
        phrase = spaced(figure).replace("/", ": ")
        if title := page.titles.get(figure):
            phrase = title if title.startswith("Player ") else title[0].lower() + title[1:]
        return cls(capital(phrase), phrase, page.scales.get(figure, 1), page.units.get(figure, ""))

    def shown(self, *values: float) -> list[str]:
        return rounded(*(value * self.scale for value in values), unit=self.unit)

    def gap(self, size: float) -> str:
        if self.unit != "%":
            return self.shown(abs(size))[0]
        (points,) = rounded(abs(size * self.scale))
        return "1 point" if points == "1" else f"{points} points"


def _key_name(key: str) -> str:
    head, *rest = key.strip().split(".")
    if head == "bots" and rest and rest[0].isdigit():
        return f"bot {int(rest[0]) + 1}"
    return spaced(" ".join(rest if rest and head in ("rules", "objectives") else [head, *rest]))


def setting_names(lines: Sequence[str]) -> dict[str, str]:
    """By line of the sweep. Two that would read alike stay as they were written."""
    names = [listed([_key_name(key) for key in line.split(",")]) for line in lines]
    return {
        line: name if names.count(name) == 1 else line
        for line, name in zip(lines, names, strict=True)
    }
