import html
import re
from urllib.parse import unquote

from evenhand.pipeline.index import write_index
from evenhand.pipeline.reporting import write_report
from helpers import SMALL_BALANCE, run_study


def test_the_index_links_every_report_with_its_verdict(tmp_path):
    title, results = "</p><script>x</script> · & more", tmp_path / "results"
    duel = {"kind": "tournament", "game": "pig", "bots": ["hold", "random"], "games": 50}
    for name, study in {"a #1": SMALL_BALANCE | {"title": title}, "duel": duel}.items():
        run_study(tmp_path, study | {"replays": False}, name)
        write_report(results / name)
    (results / "mine").mkdir()
    (results / "mine/report.html").write_text("<h1>Not a report of Evenhand's</h1>")
    write_index(results)
    page = (results / "index.html").read_text()
    links = re.findall(r'<a href="(.*?)">(.*?)</a>\. (.*?)</li>', page)
    assert "2 reports on 2 games" in page and "<script>" not in page
    assert [html.unescape(text) for _, text, _ in links] == [
        f"{title} (balance)",
        "duel (tournament)",
    ]
    for path, _, verdict in links:
        assert f"<h1>{verdict}</h1>" in (results / unquote(path)).read_text()
