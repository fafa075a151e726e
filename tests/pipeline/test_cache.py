"""What is cached, checked without Snakemake. test_dag.py runs the real DAG."""

import errno
import os
import shutil

import pytest

from evenhand import InputError
from evenhand.pipeline.aggregate import aggregate
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.pipeline.records import records
from evenhand.pipeline.work import work
from evenhand.web.telling import write_showcases
from helpers import SMALL_BALANCE, SMALL_PLAYTEST, run_study, tables, write_deck, write_study

ROWS = [[1, 9], [5, 5], [8, 2], [3, 3]]
EVOLVE = {"kind": "evolve", "game": "pig", "population": 8, "generations": 12, "rounds": 1}
EVOLVE |= {"tolerance": 0, "fresh_games": 200}


def key(folder, study):
    return next(iter(Planner(write_study(folder, study)).wanted))


def test_the_key_follows_the_parsed_design_and_the_settings(tmp_path):
    study, deck = SMALL_BALANCE | {"design": "deck.csv"}, write_deck(tmp_path / "deck.csv", ROWS)
    first = key(tmp_path, study)
    deck.write_text(deck.read_text().replace(",", ";").replace("\n", "\r\n"))
    assert key(tmp_path, study | {"title": "Other", "runs": 3, "rules": {"window": 3}}) == first
    others = [{"seed": 2}, {"games": 31}, {"rules": {"window": 2}}, {"locked": ["c0"]}]
    keys = {key(tmp_path, study | change) for change in others}
    write_deck(deck, [*ROWS[:3], [3, 4]])
    assert len(keys | {first, key(tmp_path, study)}) == 6


def test_the_key_follows_a_saved_bot_and_library_versions(tmp_path, monkeypatch):
    from evenhand.pipeline import keys, sources

    def saved(at):
        text = (
            '{"format": "saved bot", "format_version": 1, "bot": "hold", "parameters": {"at": %d}}'
        )
        (tmp_path / "bot.json").write_text(text % at)
        return key(tmp_path, {"kind": "playtest", "game": "pig", "bots": ["bot.json"]})

    first = saved(10)
    assert saved(11) != first == saved(10)
    monkeypatch.setattr(sources.metadata, "version", lambda name: "99")
    monkeypatch.setattr(keys, "core_sources", sources.core_sources.__wrapped__)
    assert saved(10) != first


def test_a_run_uses_the_sources_of_its_own_plugins_only(tmp_path):
    from evenhand.pipeline.run import open_run

    used = open_run(SMALL_BALANCE, tmp_path).inputs().code
    names = {"/".join(path.parts[-2:]) for each in used for path in each.files}
    assert {"top_trumps/design.py", "optimizers/operators.py", "protocol/streams.py"} <= names
    assert not {"classics/pig.py", "bots/mcts.py", "report/page.py", "evolve/page.py"} & names
    assert any("platypus" in name.lower() for each in used for name in each.libraries)


def test_short_runs_share_a_job_but_are_cached_one_by_one(tmp_path):
    def runs_by_job(*values):
        run_study(tmp_path, SMALL_PLAYTEST | {"sweep": {"rules.bonus": list(values)}})
        stored = (tmp_path / "results/study/.evenhand/generate").glob("*.results")
        return [len(list(records(path, check=True))) for path in stored]

    assert runs_by_job(*range(20)) == [20]
    assert sorted(runs_by_job(3, 30, 7)) == [1, 20]
    mixed = tables(tmp_path / "results/study")
    shutil.rmtree(tmp_path / "results")
    assert runs_by_job(3, 30, 7) == [3]
    assert tables(tmp_path / "results/study") == mixed


def test_results_do_not_depend_on_how_work_is_split_into_jobs(tmp_path, monkeypatch):
    study = SMALL_BALANCE | {"runs": 3, "final_games": 2000}
    monkeypatch.setattr("evenhand.kinds.common.staged.PIECE_SECONDS", 1e-3)
    run_study(tmp_path, study)
    whole = tables(tmp_path / "results/study")
    shutil.rmtree(tmp_path / "results")
    monkeypatch.setattr("evenhand.pipeline.batching.JOB_SECONDS", 0.02)
    monkeypatch.setattr("evenhand.pipeline.batching.SHARE_SECONDS", 0.02)
    run_study(tmp_path, study)
    batches = Results(tmp_path / "results/study").plan.batches.values()
    assert sum(batch.step == "optimise" for batch in batches) == 3
    assert max(unit.shares for batch in batches for unit in batch.units) > 1
    assert tables(tmp_path / "results/study") == whole


class Killed(Exception):
    pass


@pytest.mark.parametrize("study", [SMALL_BALANCE, EVOLVE], ids=["balance", "evolve"])
@pytest.mark.parametrize("damage", [None, "cut", "flipped"])
def test_a_search_goes_on_from_a_sound_checkpoint_only(
    tmp_path, monkeypatch, capsys, study, damage
):
    out = tmp_path / "results/study"
    run_study(tmp_path, study)
    unbroken = tables(out)
    shutil.rmtree(out)
    monkeypatch.setenv("EVENHAND_CHECKPOINT_SECONDS", "0")
    save, saves = Checkpoint.save, []

    def save_then_die(self, arrays):
        save(self, arrays)
        saves.append(1)
        if len(saves) == 4:
            raise Killed

    monkeypatch.setattr(Checkpoint, "save", save_then_die)
    with pytest.raises(Killed):
        run_study(tmp_path, study)
    (path,) = out.rglob("*.ckpt")
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= damage == "flipped"
    path.write_bytes(data[:-9] if damage == "cut" else data)
    run_study(tmp_path, study)
    assert ("Resuming from a checkpoint" in capsys.readouterr().err) == (damage is None)
    assert tables(out) == unbroken


def test_a_full_disk_at_any_write_leaves_no_wrong_result(tmp_path, monkeypatch):
    out, study = tmp_path / "results/study", SMALL_BALANCE | {"final_games": 50}
    sync, writes, full_at = os.fsync, [], 0

    def filling(descriptor):
        writes.append(1)
        if len(writes) == full_at:
            os.ftruncate(descriptor, 10)
            raise OSError(errno.ENOSPC, "No space left on device")
        sync(descriptor)

    run_study(tmp_path, study, "compiling")  # a slow job writes more often
    monkeypatch.setattr(os, "fsync", filling)
    run_study(tmp_path, study)
    unbroken, count = tables(out), len(writes)
    assert count > 15
    for full_at in range(1, count + 1):
        shutil.rmtree(out)
        writes.clear()
        try:
            run_study(tmp_path, study)
        except (OSError, InputError) as error:
            assert "No space left" in str(error)
        else:
            assert count - 3 < full_at > len(writes)  # this run was quicker, and wrote less
            break
        assert not (out / "summary.json").exists()
        run_study(tmp_path, study)
        assert tables(out) == unbroken and not list(out.rglob(".partial*"))


def test_a_damaged_result_is_made_again(tmp_path):
    run_study(tmp_path, SMALL_PLAYTEST)
    out = tmp_path / "results/study"
    sound, (path,) = tables(out), out.glob(".evenhand/evaluate/*.results")
    data = bytearray(path.read_bytes())
    data[200] ^= 1
    path.write_bytes(data)
    with pytest.raises(InputError, match="is damaged"):
        aggregate(Results(out), write_showcases)
    run_study(tmp_path, SMALL_PLAYTEST)
    assert tables(out) == sound


def test_a_source_edited_during_a_run_is_not_cached_under_the_old_key(tmp_path):
    results = Results(tmp_path / "out")
    Planner(write_study(tmp_path, SMALL_PLAYTEST)).commit(results)
    with (tmp_path / "coin.py").open("a") as file:
        file.write("# edited\n")
    with pytest.raises(InputError, match="changed while the study was running"):
        work(results, next(iter(results.plan.batches)))
    assert not results.stored_batches()


def test_prune_keeps_what_the_study_last_used(tmp_path, cli, monkeypatch):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "code"))
    for name, age in (("old", 0), ("new", None)):
        (tmp_path / "code/compiled" / name).mkdir(parents=True)
        os.utime(tmp_path / "code/compiled" / name, age if age is None else (age, age))
    for seed in (1, 2):
        run_study(tmp_path, SMALL_PLAYTEST | {"seed": seed})
    results = Results(tmp_path / "results/study")
    assert "4 cache entries" in cli("prune", tmp_path / "results", "--dry-run")[1]
    assert len(results.stored_batches()) == 6
    assert cli("prune", results.folder)[0] == 0
    assert set(results.stored_batches()) == set(map(results.batch, results.plan.batches))
    assert (results.folder / "summary.json").exists()
    assert [path.name for path in (tmp_path / "code/compiled").iterdir()] == ["new"]


def test_a_users_file_is_never_overwritten(tmp_path):
    deck = write_deck(tmp_path / "best.csv", ROWS)
    plan = Planner(write_study(tmp_path, SMALL_BALANCE | {"design": "best.csv"}))
    with pytest.raises(InputError, match="is an input of this study"):
        plan.commit(Results(tmp_path))
    with pytest.raises(InputError, match="not written by a study"):
        Planner(write_study(tmp_path, SMALL_BALANCE)).commit(Results(tmp_path))
    assert deck.read_text().startswith("Name,c0") and not Results(tmp_path).cache.exists()


def test_the_key_says_which_bot_has_which_source(tmp_path):
    source = (
        "import evenhand\nclass Mine(evenhand.Bot):\n    def choose(self, g, s, m): return m[{}]\n"
    )
    keys = set()
    for name, choices in (("before", (0, -1, 0)), ("after", (0, -1, -1))):
        (tmp_path / name).mkdir()
        for bot, choice in zip("abc", choices, strict=True):
            (tmp_path / name / f"{bot}.py").write_text(source.format(choice))
        keys.add(
            key(
                tmp_path / name,
                {"kind": "tournament", "game": "pig", "bots": ["a.py", "b.py", "c.py"]},
            )
        )
    assert len(keys) == 2


def test_a_file_that_a_bot_reads_is_found_beside_the_study_and_is_in_the_key(tmp_path):
    (tmp_path / "reader.py").write_text(
        "from pathlib import Path\nfrom evenhand import Bot, param\n"
        "class Reader(Bot):\n    weights: Path | None = param(None)\n"
        "    def choose(self, game, state, moves): return int(self.weights.read_text())\n"
    )
    scores = []
    for text in "01":
        (tmp_path / "w.txt").write_text(text)
        summary = run_study(tmp_path, SMALL_PLAYTEST | {"bots": ["reader.py:weights=w.txt"]})
        scores.append(summary["seats"][0]["score"]["mean"])
    assert scores[1] - scores[0] == pytest.approx(2)


def test_a_users_file_is_safe_in_a_folder_that_a_study_has_used(tmp_path):
    run_study(tmp_path, SMALL_PLAYTEST)
    shutil.rmtree(Results(tmp_path / "results/study").cache)
    run_study(tmp_path, SMALL_PLAYTEST)
    (tmp_path / "results/study/best.csv").write_text("mine")
    with pytest.raises(InputError, match="not written by a study"):
        run_study(tmp_path, SMALL_BALANCE)
