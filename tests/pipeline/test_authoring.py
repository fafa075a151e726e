"""What a plugin author does first."""

import subprocess
import sysconfig
import venv

from helpers import evenhand


def test_the_scaffold_works_in_a_new_environment(tmp_path):
    evenhand("new-plugin", "My Game", cwd=tmp_path)
    plugin, home = tmp_path / "My Game", tmp_path / "env"
    assert len(next(plugin.rglob("rules.py")).read_text().splitlines()) < 70
    # The new environment borrows this one's packages, so that the test needs no network.
    venv.create(home)
    site = next(home.glob("lib/*/site-packages"))
    (site / "outer.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )

    def python(*arguments):
        command = [home / "bin/python", "-m", *arguments]
        done = subprocess.run(command, cwd=plugin, text=True, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("pip", "install", "--no-index", "--no-deps", "--no-build-isolation", ".")
    assert "ok      bot thrifty" in python("evenhand", "verify", "my_game")
    assert " passed" in python("pytest", "-q", "-p", "no:cacheprovider")
    assert "Margin" in python("evenhand", "evaluate", "my_game", "--objective", "margin")
    assert "optimise" in python("evenhand", "run", "balance.yaml", "--", "-n", "--quiet", "host")
    with (plugin / "playtest.yaml").open("a") as study:
        study.write("bots: thrifty\ngames: 50\nladder: {doublings: 1}\n")
    python("evenhand", "run", "playtest.yaml")
    report = (plugin / "results/playtest/report.html").read_text()
    assert "Does skill pay?" in report and "Berserker is too cheap" in report
