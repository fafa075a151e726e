"""Writing report.html, and each of its charts as SVG and PNG."""

import re
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import vl_convert
from altair.utils.schemapi import debug_mode

from evenhand.files import read_versioned, write_bytes
from evenhand.protocol.blocks import Charts, Grid, Links, Page, Section
from evenhand.protocol.pictures import NOT_XML
from evenhand.report import sweep
from evenhand.report.rendering import render, svg_address
from evenhand.report.standings import FAULTS, faults_grid
from evenhand.report.words import Json, listed
from evenhand.studies.claims import WRITTEN, remove_result, stored
from evenhand.studies.layout import PLAYTEST, SUMMARY, Results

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


def _how_it_was_run(summary: Json) -> Section:
    rows = [
        [key, str(value)] for key, value in summary["settings"].items() if value not in ({}, [])
    ]
    rows += [[f"rules.{key}", str(v)] for key, v in summary["rules"].items() if v not in (None, [])]
    rows += [[f"seed: {name}", str(seed)] for name, seed in summary["seeds"].items()]
    rows.append(["versions", ", ".join(f"{name} {v}" for name, v in summary["versions"].items())])
    return Section(
        "How it was run", [Grid(["Setting", "Value"], rows, text_columns=2)], folded=True
    )


def _add_replays(page: Page, summary: Json) -> None:
    blocks: list[str | Links] = []
    for label, group in groupby(summary.get("replays", ()), lambda game: game["label"]):
        games = list(group)
        bots = [_LONG_DECIMAL.sub(lambda n: f"{float(n[0]):.3g}", bot) for bot in games[0]["bots"]]
        among = f"{games[0]['among']:,} fresh games played by {listed(bots)}"
        blocks.append(f"{label}, in {among}:" if label else f"From {among}:")
        blocks.append(Links([(game["title"], game["page"], game["outcome"]) for game in games]))
    if blocks:
        page.sections.insert(1, Section("Games to watch", blocks))


def _draw(page: Page, folder: Path) -> dict[str, str]:
    """Each chart as an image address. Drawn here, they need no script and no network."""
    charts = [
        b.charts for section in page.sections for b in section.blocks if isinstance(b, Charts)
    ]
    remove_result(folder)
    images: dict[str, str] = {}
    written: list[str] = []
    for name, chart in (item for each in charts for item in each.items()):
        spec: Any = chart.to_dict(validate=False) | {"config": _THEME}
        svg = NOT_XML.sub("", vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower())[:80].strip("-")
        stem += f"-{len(images)}" if f"{stem}.svg" in written else ""
        write_bytes(folder / f"{stem}.svg", svg.encode())
        write_bytes(folder / f"{stem}.png", vl_convert.svg_to_png(svg, scale=2))
        written += [f"{stem}.svg", f"{stem}.png"]
        images[name] = svg_address(svg)
    write_bytes(folder / WRITTEN, "\n".join(written).encode())
    return images


def page_of(summary: Json, folder: Path) -> Page:
    if not summary.get("plugin"):
        return import_module(f"evenhand.report.{summary['kind']}").page(summary)
    from evenhand.studies.steps import Workspace
    from evenhand.studies.tasks import open_planned

    return open_planned(Workspace(Results(folder)), 0, 0).kind.page(summary)


def _quote_playtest(page: Page, summary: Json, folder: Path) -> None:
    """Add the findings of the playtest that `evenhand balance` ran, if it was of this design."""
    playtest = stored(folder / PLAYTEST / "summary.json")
    if all(playtest.get(key) == summary[key] for key in ("game", "rules", "design_digest")):
        found = page_of(playtest, folder / PLAYTEST)
        findings = Grid([found.verdict], [[finding] for finding in found.findings])
        link = Links([("The whole playtest", f"{PLAYTEST}/report.html", "It has the charts.")])
        page.sections.insert(1, Section("How your design plays now", [findings, link]))


def write_report(folder: Path) -> None:
    summary = read_versioned(folder / "summary.json", *SUMMARY)
    with debug_mode(False):  # checking each chart against Vega-Lite's schema takes seconds
        page = page_of(summary, folder)
        _quote_playtest(page, summary, folder)
        _add_replays(page, summary)
        sweep.add_to(page, summary)
        if summary.get("faults"):
            page.sections.append(Section("Faults", [FAULTS, faults_grid(summary["faults"])]))
        page.sections.append(_how_it_was_run(summary))
        images = _draw(page, folder / "charts")
    write_bytes(folder / "report.html", render(page, summary, images).encode())
