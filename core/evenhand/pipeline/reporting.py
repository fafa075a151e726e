"""The last step: report.html, from summary.json."""

import tempfile
from pathlib import Path

from altair.utils.schemapi import debug_mode

from evenhand.files import read_versioned, write_bytes
from evenhand.pipeline.claims import Claims
from evenhand.pipeline.headline import Headline, reported_in
from evenhand.pipeline.layout import CHARTS, Results
from evenhand.pipeline.workspace import Workspace
from evenhand.protocol.blocks import Grid, Leading, Links, Page, Section, after_the_lead
from evenhand.protocol.params import opted_in
from evenhand.protocol.summary import SUMMARY, Summary, common_fields
from evenhand.report.page import add_common_sections, draw_charts
from evenhand.report.rendering import render


def _subject(summary: Summary) -> tuple[object, ...]:
    return summary.game, summary.rules, summary.design_digest


def _quote_earlier_studies(page: Page, summary: Summary, folder: Path) -> None:
    """Those of this design that were run first, each into a subfolder named for its kind."""
    for earlier in filter(None, map(reported_in, sorted(folder.glob("[!.]*/")))):
        kind, found = earlier.summary.kind, earlier.headline
        same = kind == earlier.folder.name and _subject(earlier.summary) == _subject(summary)
        if same and found.verdict:
            findings = Grid([found.verdict], [[finding] for finding in found.findings])
            link = Links([(f"The whole {kind}", f"{kind}/report.html", "It has the charts.")])
            section = Section("How your design plays now", [findings, link])
            page.sections.insert(after_the_lead(page), section)


def page_of(folder: Path) -> tuple[Page, Summary]:
    """The whole report but for its drawing."""
    data = read_versioned(folder / "summary.json", *SUMMARY)
    kind = Workspace(Results(folder)).planned(0, 0).run.kind
    typed = opted_in(type(kind), "summary_type", Summary)
    summary = typed.model_validate(data) if typed else common_fields(data)
    with debug_mode(False):  # checking each chart against Vega-Lite's schema takes seconds
        page = kind.page(summary if typed else data)
        _quote_earlier_studies(page, summary, folder)
        add_common_sections(page, summary)
    return page, summary


def write_report(folder: Path) -> None:
    page, summary = page_of(folder)
    details = [line for each in page.sections if isinstance(each, Leading) for line in each.lines]
    headline = Headline(verdict=page.verdict, findings=list(page.findings), details=details)
    write_bytes(Results(folder).headline_file, headline.model_dump_json().encode())
    with tempfile.TemporaryDirectory() as name:
        charts, report = Path(name, CHARTS), Path(name, "report.html")
        charts.mkdir()
        report.write_bytes(render(page, summary, draw_charts(page, charts)).encode())
        Claims(Results(folder)).publish({path.name: path for path in (charts, report)})
