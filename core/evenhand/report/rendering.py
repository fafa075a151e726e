"""A page's blocks as HTML."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from evenhand.protocol.blocks import Page
from evenhand.protocol.summary import Summary


def svg_address(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def fill(template: str, **values: Any) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["address"] = svg_address
    return pages.get_template(template).render(**values)


def render(
    page: Page, summary: Summary | None = None, images: Mapping[str, str] | None = None
) -> str:
    """`images` has the address of each chart."""
    return fill("report.html", page=page, summary=summary, images=images)
