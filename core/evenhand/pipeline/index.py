"""results/index.html: one page that links every report beside it, each with its verdict."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from evenhand.pipeline.headline import reported_in
from evenhand.protocol.blocks import Links, Page, Section
from evenhand.report.page_files import write_page
from evenhand.report.rendering import render
from evenhand.report.words import counted

_OURS = "<title>Reports · Evenhand</title>".encode()


def write_index(results: Path) -> None:
    games = defaultdict(list)
    for study in filter(None, map(reported_in, sorted(results.glob("*/")))):
        summary, path = study.summary, f"{quote(study.folder.name)}/report.html"
        title = f"{summary.title} ({summary.kind})"
        games[summary.game].append((title, path, study.headline.verdict))
    total = sum(map(len, games.values()))
    index = Page(f"{counted(total, 'report')} on {counted(len(games), 'game')}")
    index.sections = [Section(game, [Links(links)]) for game, links in games.items()]
    write_page(results / "index.html", render(index), _OURS, "an index of reports")
    print(f"Open {results / 'index.html'}, which links every report.")
