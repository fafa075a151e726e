"""The pieces that a report is made of. All text in them is plain, and is escaped on the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Marked:
    """A table cell with a tone ("good", "bad" or "changed") and a small note."""

    text: str
    tone: str = ""
    note: str = ""


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Marked]]
    text_columns: int = 1
    """How many leading columns are words, aligned left; the rest are figures."""


@dataclass(frozen=True)
class Charts:
    """Altair charts side by side, by the name of each one's SVG and PNG file."""

    charts: dict[str, Any]


@dataclass(frozen=True)
class Pictures:
    """SVG drawings side by side, by caption."""

    pictures: dict[str, str]


@dataclass(frozen=True)
class Links:
    """Files beside the report: each one's title, path and description."""

    links: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Grid | Charts | Pictures | Links]
    folded: bool = False


@dataclass
class Page:
    verdict: str
    tone: str = ""
    findings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)


@dataclass(frozen=True)
class Leading(Section):
    """A section that stays with the verdict, above those that every report is given."""

    lines: Sequence[str] = ()
    """What it says, for the terminal."""


def after_the_lead(page: Page) -> int:
    return max(1, sum(isinstance(section, Leading) for section in page.sections))
