"""Sphinx checks the manual's own links as it builds. These are the ones that it does not see."""

import re
from urllib.parse import unquote

import pytest

from helpers import ROOT

SITE = ROOT / "site"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readmes_links_lead_somewhere():
    links = re.findall(r"\]\(([^)#]+)#?([^)]*)\)", (ROOT / "README.md").read_text("utf-8"))
    assert len(links) > 20
    for file, anchor in links:
        assert (ROOT / file).exists() and (not anchor or anchor in anchors(ROOT / file)), file


@pytest.mark.skipif(not SITE.exists(), reason="`make manual` has not been run")
def test_the_site_has_no_broken_link_and_loads_nothing_from_elsewhere():
    texts = {page: page.read_text("utf-8") for page in SITE.rglob("*.html")}
    assert len(texts) > 50
    for page, text in texts.items():
        for tag, link in re.findall(r'<(a|link|script|img)\b[^>]*?(?:href|src)="([^"]*)"', text):
            if "://" in link:
                assert tag == "a", (page, link)
                continue
            file, _, anchor = unquote(link).partition("#")
            target = (page.parent / file.partition("?")[0]).resolve() if file else page
            assert target.exists(), (page, link)
            assert not anchor or f'id="{anchor}"' in texts[target], (page, link)
