"""Reports as real Chromium shows them."""

import pytest

from evenhand.pipeline.reporting import write_report
from helpers import run_study
from reports import STUDIES, write_named_deck


@pytest.mark.parametrize("name", STUDIES)
def test_a_report_works_offline_and_names_stay_text(browser, tmp_path, name):
    study, _, anywhere = STUDIES[name]
    write_named_deck(tmp_path)
    run_study(tmp_path, study)
    out = tmp_path / "results/study"
    write_report(out)
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}, offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((out / "report.html").as_uri())
    text = page.text_content("main")
    assert all(words in text for words in anywhere)
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("script").count() == 0
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert min(widths) > 100
    charts = page.locator("img:not(figure img)").count()  # a figure is a card or a board
    assert charts == len(list(out.glob("charts/*.svg"))) == len(list(out.glob("charts/*.png"))) > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
