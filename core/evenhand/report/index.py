"""results/index.html: one page that links every report beside it, each with its verdict."""

import html
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from evenhand.files import write_bytes
from evenhand.protocol.blocks import Links, Page, Section
from evenhand.report.rendering import render
from evenhand.report.words import counted

_TOP = re.compile(r'<p class="study">(.*) · (\w+) study of (.*?)</p>.*?<h1>(.*?)</h1>', re.DOTALL)
_TOP_BYTES = 20_000


def write_index(results: Path) -> None:
    games = defaultdict(list)
    for report in sorted(results.glob("*/report.html")):
        with report.open(encoding="utf-8", errors="replace") as page:
            found = _TOP.search(page.read(_TOP_BYTES))
        if found:
            title, kind, game, verdict = map(html.unescape, found.groups())
            path = f"{quote(report.parent.name)}/{report.name}"
            games[game].append((f"{title} ({kind})", path, verdict))
    total = sum(map(len, games.values()))
    index = Page(f"{counted(total, 'report')} on {counted(len(games), 'game')}")
    index.sections = [Section(game, [Links(links)]) for game, links in games.items()]
    write_bytes(results / "index.html", render(index).encode())
    print(f"Open {results / 'index.html'}, which links every report.")
