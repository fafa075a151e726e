"""The real thing: `evenhand run` and `snakemake`, as processes."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

from evenhand.pipeline.layout import Results
from evenhand.pipeline.locking import hold
from helpers import (
    COIN_GAME,
    EVENHAND,
    ROOT,
    SMALL_BALANCE,
    SMALL_PLAYTEST,
    evenhand,
    rules_in,
    run_study,
    tables,
    write_deck,
    write_study,
)

SUMMARY = ["aggregate", "report"]
PLAY = sorted([*SUMMARY, "evaluate", "generate", "simulate"])


def lay_out_workflow(folder, *studies):
    shutil.copy(ROOT / "Snakefile", folder)
    shutil.copytree(ROOT / "profiles", folder / "profiles")
    (folder / "config").mkdir()
    write_study(folder / "config", {"studies": {"all": list(studies)}}, "config")


def test_kill_9_at_20_moments_changes_no_table(tmp_path):
    """Also: a folder with an awkward name, and eight jobs at once against one process."""
    folder = tmp_path / 'Zoë\'s "best" {deck} $(x) *'
    folder.mkdir()
    study = SMALL_BALANCE | {"optimizer": {"population": 20, "evaluations": 12_000}, "runs": 2}
    study |= {"games": 60, "design": "ma dèck's.csv"}
    shutil.copy(ROOT / "config/designs/animals.csv", folder / study["design"])
    run_study(folder, study, "a b")
    out, log, rng = folder / "o ut", tmp_path / "log", random.Random(1)
    command = [*EVENHAND, "run", "a b.yaml", "-j", "8", "--out", out.name]
    env = os.environ | {"EVENHAND_CHECKPOINT_SECONDS": "0.1", "PYTHONHASHSEED": "random"}

    def files():
        return {
            path for path in out.rglob("*") if path.is_file() and ".snakemake" not in path.parts
        }

    # Each kill comes shortly after some file appears, which spreads them over every step.
    with log.open("w") as stream:
        for _ in range(20):
            options = {"stdout": stream, "stderr": stream, "start_new_session": True}
            before, process = files(), subprocess.Popen(command, cwd=folder, env=env, **options)
            suffixes = rng.choice(
                [
                    {".log"},
                    {".results", ".journal", ".ckpt", ".svg"},
                    {".results", ".journal", ".ckpt", ".svg"},
                ]
            )
            if not before:
                suffixes = {".json"}
            while process.poll() is None and not {p.suffix for p in files() - before} & suffixes:
                before &= files()
                time.sleep(0.02)
            time.sleep(rng.uniform(0, 0.4))
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            if process.wait() == 0:  # it got to the end, so start from nothing again
                assert tables(out) == tables(folder / "results/a b")
                shutil.rmtree(out)
            assert process.returncode in (0, -signal.SIGKILL), log.read_text()
    done = evenhand(*command[len(EVENHAND) :], cwd=folder, env=env)
    assert tables(out) == tables(folder / "results/a b")
    assert "Resuming from a checkpoint" in log.read_text() + done.stderr
    assert "</html>" in (out / "report.html").read_text()


def test_only_what_changed_is_run_again(tmp_path):
    """Through the Snakefile's own targets, with two studies."""
    lay_out_workflow(tmp_path, "coins.yaml", "cards.yaml")
    helper = tmp_path / "dice_sizes.py"
    helper.write_text("SIDES = 6\n")
    (tmp_path / "coin.py").write_text(
        "import dice_sizes" + COIN_GAME.replace("(6)", "(dice_sizes.SIDES)")
    )
    deck = write_deck(tmp_path / "deck.csv", [[1, 9], [5, 5], [8, 2], [3, 3]])
    cards = {"kind": "tournament", "game": "top_trumps", "design": "deck.csv", "games": 50}
    write_study(tmp_path, cards | {"bots": ["rank", "random"]}, "cards")

    def coins(*bonuses):
        study = {
            "kind": "tournament",
            "game": "coin.py",
            "bots": ["random", "lookahead"],
            "games": 20,
        }
        write_study(tmp_path, study | {"sweep": {"rules.bonus": list(bonuses)}}, "coins")

    def make():
        command = [sys.executable, "-m", "snakemake", "-j", "8", "all"]
        done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr
        return rules_in(done.stderr), {
            name for name in ("coins", "cards") if f"study={name}" in done.stderr
        }

    def edit(path, old, new):
        """It keeps the size and the old mtime, so that nothing but the content tells."""
        stat = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    coins(0, 1)
    assert make() == (sorted(PLAY * 2), {"coins", "cards"})
    first = [tables(tmp_path / "results" / name) for name in ("coins", "cards")]
    assert make() == ([], set())
    edit(deck, "1,9", "9,9")
    assert make() == (PLAY, {"cards"})
    edit(helper, "6", "2")
    assert make() == (PLAY, {"coins"})
    for name, before in zip(("coins", "cards"), first, strict=True):
        assert tables(tmp_path / "results" / name)[2] != before[2]
    edit(deck, "9,9", "1,9")
    edit(helper, "2", "6")
    shutil.rmtree(tmp_path / ".snakemake")
    assert make() == (sorted(SUMMARY * 2), {"coins", "cards"})
    assert [tables(tmp_path / "results" / name) for name in ("coins", "cards")] == first
    coins(0, 1, 2)
    assert make() == (PLAY, {"coins"})
    batches = Results(tmp_path / "results/coins").plan.batches.values()
    assert sorted(len(batch.units) for batch in batches if batch.step == "simulate") == [1, 2]
    coins(0, 2)
    assert make() == (SUMMARY, {"coins"})


def test_two_games_each_get_their_own_helper_module_of_one_name(tmp_path):
    lay_out_workflow(tmp_path, "a/a.yaml", "b/b.yaml")
    for name, lead in (("a", 100), ("b", -100)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "numbers_of_play.py").write_text(f"LEAD = {lead}")
        game = "from numbers_of_play import LEAD" + COIN_GAME.replace("self.bonus", "LEAD")
        (tmp_path / name / "coin.py").write_text(game)
        quick = {"games": 20, "skills": [], "bots": ["random"], "replays": False}
        write_study(tmp_path / name, SMALL_PLAYTEST | quick, name)
    summaries = ["results/a/summary.json", "results/b/summary.json"]
    command = [sys.executable, "-m", "snakemake", "-j", "1", *summaries]
    done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    seats = [tables(tmp_path / "results" / name)[1]["seats"] for name in "ab"]
    assert seats[0][1]["score"]["mean"] > 0 > seats[1][1]["score"]["mean"]


def test_a_second_live_run_is_refused(tmp_path):
    write_study(tmp_path, SMALL_PLAYTEST)
    hold(Results(tmp_path / "results/study"))
    done = evenhand("run", "study.yaml", cwd=tmp_path, check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("Error: results/study: another run is writing")


def test_a_study_that_fails_says_why_on_the_terminal(tmp_path):
    (tmp_path / "coin.py").write_text(
        COIN_GAME.replace("state.moves += 1", "raise KeyError('no die')")
    )
    study = write_study(tmp_path, SMALL_PLAYTEST)
    done = evenhand("run", study, cwd=tmp_path, check=False)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "coin.py, line 25: apply() raised KeyError: 'no die'" in done.stderr
    whole = os.environ | {"EVENHAND_TRACEBACK": "1"}
    done = evenhand("run", study, cwd=tmp_path, env=whole, check=False)
    assert done.returncode == 1
    assert done.stderr.strip().endswith("KeyError: 'no die'") and "coin.py" in done.stderr
