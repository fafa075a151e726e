"""A file that the user has changed is never overwritten or removed."""

import errno
import fcntl
import json
import os
import shutil

import pytest

from evenhand import InputError
from evenhand.pipeline import claims, locking
from evenhand.pipeline.aggregate import aggregate
from evenhand.pipeline.claims import LEDGER, Claims
from evenhand.pipeline.layout import Results, path_from
from evenhand.pipeline.planning import Planner
from evenhand.web.telling import write_showcases
from helpers import SMALL_BALANCE, SMALL_PLAYTEST, run_batches, run_study, write_deck, write_study

ROWS = [[1, 9], [5, 5], [8, 2], [3, 3]]
BALANCE = SMALL_BALANCE | {"design": "deck.csv", "rule_changes": 1}


@pytest.fixture
def out(tmp_path):
    write_deck(tmp_path / "deck.csv", ROWS)
    run_study(tmp_path, BALANCE)
    return tmp_path / "results/study"


def edited(path):
    """In a way that keeps its size and its time."""
    status, data = path.stat(), path.read_bytes()[:-1] + b"#"
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    return data


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_changed_result_stops_a_study_before_it_writes_anything(out, tmp_path):
    shutil.rmtree(Results(out).cache)
    for name in ("best.csv", "best-rules.yaml", "front.csv", "summary.json", "ladder"):
        if not (path := out / name).is_file():
            continue
        sound = path.read_bytes()
        edited(path)
        before = contents(out)
        with pytest.raises(InputError, match="has been changed since") as refusal:
            run_study(tmp_path, BALANCE | {"seed": 2})
        assert refusal.value.file == path and contents(out) == before
        path.write_bytes(sound)


def test_moving_it_as_the_message_says_lets_the_study_run(out, tmp_path):
    edited(out / "best.csv")
    with pytest.raises(InputError, match=r"Move it elsewhere, with best-rules\.yaml"):
        run_study(tmp_path, BALANCE)
    for name in ("best.csv", "best-rules.yaml"):
        (out / name).rename(tmp_path / name)
    assert run_study(tmp_path, BALANCE)["best_file"] == "best.csv"
    assert (out / "best.csv").read_text().endswith("\n")


def test_another_study_removes_only_the_unchanged(out, tmp_path):
    mine = edited(out / "best.csv")
    run_study(tmp_path, SMALL_PLAYTEST)
    assert (out / "best.csv").read_bytes() == mine and (out / "best-rules.yaml").exists()
    assert not (out / "front.csv").exists()
    with pytest.raises(InputError, match="has been changed since"):
        run_study(tmp_path, BALANCE)


def test_a_file_changed_during_the_run_is_kept_and_the_work_is_too(out, tmp_path):
    Planner(write_study(tmp_path, BALANCE | {"seed": 2})).commit(results := Results(out))
    run_batches(results)
    mine, summary = edited(out / "best.csv"), (out / "summary.json").read_bytes()
    with pytest.raises(InputError, match="has been changed since"):
        aggregate(results, write_showcases)
    assert (out / "best.csv").read_bytes() == mine
    assert (out / "summary.json").read_bytes() == summary


def test_results_with_no_ledger_are_copied_before_they_are_replaced(out, tmp_path):
    (out / LEDGER).unlink()
    mine = edited(out / "best.csv")
    run_study(tmp_path, BALANCE | {"seed": 2})
    assert (out / "earlier-results/best.csv").read_bytes() == mine
    assert json.loads((out / "earlier-results/summary.json").read_text())["seeds"]["study"] == 1
    run_study(tmp_path, BALANCE)
    assert not (out / "earlier-results-2").exists()


@pytest.fixture
def charts(tmp_path):
    """Publishes a folder of these files."""

    def publish(**files):
        made = tmp_path / "made"
        shutil.rmtree(made, ignore_errors=True)
        made.mkdir()
        for name, text in files.items():
            (made / name).write_text(text)
        Claims(Results(tmp_path / "out")).publish({"charts": made})
        return {path.name: path.read_text() for path in (tmp_path / "out/charts").iterdir()}

    return publish


def test_a_subfolder_keeps_the_users_files_and_changed_ones(charts, tmp_path):
    charts(a="1", b="1", c="1")
    (tmp_path / "out/charts/b").write_text("changed")
    (tmp_path / "out/charts/mine").write_text("mine")
    assert charts(a="2") == {"a": "2", "b": "changed", "mine": "mine"}
    with pytest.raises(InputError, match="not written by a study"):
        charts(mine="3")


def test_a_crash_while_publishing_leaves_no_file_taken_for_the_users(charts, monkeypatch):
    charts(a="1", b="1")
    write = claims.write_bytes
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(claims, "write_bytes", lambda p, data: 1 / (p.name == "a") and write(p, data))
        charts(a="2", b="2")
    assert charts(a="3", b="3") == {"a": "3", "b": "3"}


def test_a_ledger_cannot_name_a_file_outside_its_folder(charts, tmp_path):
    charts(a="1")
    (outside := tmp_path / "a").write_text("1")
    ledger = json.loads((tmp_path / "out" / LEDGER).read_text())
    ledger["files"] |= dict.fromkeys(["../a", str(outside)], ledger["files"]["charts/a"])
    (tmp_path / "out" / LEDGER).write_text(json.dumps(ledger))
    Claims(Results(tmp_path / "out")).take([], [])
    assert outside.exists() and not (tmp_path / "out/charts").exists()


def test_a_result_that_a_spreadsheet_holds_open_is_named_before_any_work(
    out, tmp_path, monkeypatch
):
    def held(path, *arguments, open=os.open, **keywords):
        if path == out / "best.csv":
            raise PermissionError(errno.EACCES, "in use")
        return open(path, *arguments, **keywords)

    monkeypatch.setattr(os, "open", held)
    with pytest.raises(InputError, match=r"best\.csv: is open in another program"):
        Planner(write_study(tmp_path, BALANCE | {"seed": 2})).commit(Results(out))


def test_a_path_on_another_drive_stays_whole(tmp_path, monkeypatch):
    import ntpath

    assert path_from(tmp_path / "a", tmp_path / "b/deck.csv") == "../b/deck.csv"
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/deck.csv", "C:/out"))
    assert path_from(tmp_path / "a", tmp_path / "deck.csv") == str(tmp_path / "deck.csv")


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_still_refuses_a_second_run(tmp_path, monkeypatch, code):
    def no_locks(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", no_locks)
    monkeypatch.setattr(locking, "_HELD", first := {})
    locking.hold(Results(tmp_path))
    monkeypatch.setattr(locking, "_HELD", {})
    with pytest.raises(InputError, match=r"another run .* If that run was killed, remove"):
        locking.hold(Results(tmp_path))
    for lock in first.values():
        lock.release()
    locking.hold(Results(tmp_path))


def test_prune_removes_only_its_own_leftovers(out, cli):
    for name in (".partial-mine", ".partial-0123456789ab.csv"):
        (out / name).touch()
    assert cli("prune", out, "--days", 10_000)[0] == 0
    assert [path.name for path in out.glob(".partial-*")] == [".partial-mine"]


def test_prune_in_a_read_only_folder_gives_one_message(out, cli, monkeypatch):
    def read_only(path, *_, **__):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    (out / ".partial-0123456789ab.csv").touch()
    monkeypatch.setattr(os, "unlink", read_only)  # root may write anywhere
    code, _, errors = cli("prune", out, "--days", 10_000)
    assert code == 2 and errors.count("\n") == 1 and "cannot be pruned" in errors


def test_a_changed_card_sheet_is_not_printed_over(here, cli):
    command = ("print", write_deck(here / "deck.csv", ROWS), "--game", "top_trumps")
    assert cli(*command)[0] == cli(*command)[0] == 0
    sheet = here / "deck-cards.html"
    sheet.write_text(mine := sheet.read_text().replace("margin: 0", "margin: 1mm"))
    code, _, errors = cli(*command)
    assert code == 2 and "has been changed" in errors and sheet.read_text() == mine
