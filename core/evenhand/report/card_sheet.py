"""A deck's cards on pages to print and cut."""

from collections.abc import Sequence
from pathlib import Path

from evenhand.errors import InputError
from evenhand.protocol.pictures import Picture
from evenhand.report.page_files import write_page
from evenhand.report.rendering import fill

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}
CARD, ACROSS, DOWN = (63, 88), 3, 3  # in mm, as are the papers
_OURS = b'<meta name="generator" content="Evenhand card sheet">'


def write_sheet(path: Path, title: str, cards: Sequence[Picture], paper: str) -> int:
    """Gives the number of pages."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            "the sheet is a web page", "Name a .html file; a browser saves it as PDF.", path
        )
    each = ACROSS * DOWN
    pages = [[card.svg() for card in cards[at : at + each]] for at in range(0, len(cards), each)]
    layout = {"paper": PAPERS[paper], "card": CARD, "across": ACROSS, "down": DOWN}
    write_page(path, fill("cards.html", title=title, pages=pages, **layout), _OURS, "a card sheet")
    return len(pages)
