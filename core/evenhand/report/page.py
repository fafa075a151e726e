"""What every report has beside its kind's own page, and its charts as SVG and PNG."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

import vl_convert

from evenhand.files import NOT_XML
from evenhand.protocol.blocks import Charts, Grid, Links, Page, Section, after_the_lead
from evenhand.protocol.summary import Summary
from evenhand.report import sweep
from evenhand.report.faults import ABOUT_FAULTS, faults_grid
from evenhand.report.rendering import svg_address
from evenhand.report.words import listed

_LONG_DECIMAL = re.compile(r"(?<==)\d+\.\d{6,}\b")  # an evolved parameter
_THEME = {
    # Labels are measured in the first font. The rest are as narrow; a wider one would be cut off.
    "font": "Liberation Sans, Arial, Helvetica, DejaVu Sans Condensed, sans-serif",
    "padding": 10,
    "view": {"stroke": None},
    "axis": {"gridColor": "#e8ebee", "labelFontSize": 11, "titleFontSize": 12, "labelLimit": 220},
    "axisQuantitative": {"labelSeparation": 4},
    "legend": {"labelFontSize": 11, "labelLimit": 220, "columnPadding": 24},
}


def _how_it_was_run(summary: Summary) -> Section:
    rows = [[key, str(value)] for key, value in summary.settings.items() if value not in ({}, [])]
    rows += [[f"rules.{key}", str(v)] for key, v in summary.rules.items() if v not in (None, [])]
    rows += [[f"seed: {name}", str(seed)] for name, seed in summary.seeds.items()]
    rows.append(["versions", ", ".join(f"{name} {v}" for name, v in summary.versions.items())])
    return Section(
        "How it was run", [Grid(["Setting", "Value"], rows, text_columns=2)], folded=True
    )


def _add_replays(page: Page, summary: Summary) -> None:
    blocks: list[str | Links] = []
    for label, group in groupby(summary.replays or (), lambda game: game.label):
        games = list(group)
        bots = [_LONG_DECIMAL.sub(lambda n: f"{float(n[0]):.3g}", bot) for bot in games[0].bots]
        among = f"{games[0].among:,} fresh games played by {listed(bots)}"
        blocks.append(f"{label}, in {among}:" if label else f"From {among}:")
        blocks.append(Links([(game.title, game.page, game.outcome) for game in games]))
    if blocks:
        page.sections.insert(after_the_lead(page), Section("Games to watch", blocks))


def add_common_sections(page: Page, summary: Summary) -> None:
    _add_replays(page, summary)
    sweep.add_to(page, summary)
    if summary.faults:
        page.sections.append(Section("Faults", [ABOUT_FAULTS, faults_grid(summary.faults)]))
    page.sections.append(_how_it_was_run(summary))


def draw_charts(page: Page, folder: Path) -> dict[str, str]:
    """Each chart as an image address. Drawn here, they need no script and no network."""
    charts = [
        b.charts for section in page.sections for b in section.blocks if isinstance(b, Charts)
    ]
    images: dict[str, str] = {}
    for name, chart in (item for each in charts for item in each.items()):
        spec: Any = chart.to_dict(validate=False) | {"config": _THEME}
        svg = NOT_XML.sub("", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:80].strip("-")
        stem += f"-{len(images)}" if (folder / f"{stem}.svg").exists() else ""
        (folder / f"{stem}.svg").write_bytes(svg.encode())
        (folder / f"{stem}.png").write_bytes(vl_convert.svg_to_png(svg, scale=2))
        images[name] = svg_address(svg)
    return images
