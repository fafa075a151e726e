"""The studies that `evenhand balance` writes from its options, and running them."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import typer
import yaml

from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.pipeline.claims import refuse_to_overwrite
from evenhand.pipeline.drafting import Options, drafted
from evenhand.pipeline.layout import COMMON_FILES, Results
from evenhand.protocol.game import Game
from evenhand.sheets.yaml_file import plain

PLAYTEST = "playtest"
_STAMP = "# Written by `evenhand balance`, which leaves it alone once you edit it ({}).\n"


def basis(name: str, file: Path, rules: Mapping[str, str], seed: int) -> dict[str, object]:
    """The keys that both studies of a file have."""
    keys = {"title": file.name, "game": name, "design": str(file), "seed": seed}
    return keys | {"rules": {key: _rule(value) for key, value in rules.items()}} if rules else keys


def read_keys(keys: Mapping[str, str]) -> dict[str, object]:
    try:
        return {key: yaml.safe_load(value) for key, value in keys.items()}
    except (yaml.YAMLError, RecursionError):
        raise InputError("a value is not valid YAML", "Put it in quotes.", place="--with") from None


def _rule(text: str) -> Any:
    """A value as YAML would have it, unless that would change its spelling."""
    value = plain(text)
    return value if str(value).lower() == text.lower() and value is not None else text


class _Dumper(yaml.SafeDumper):
    """Quotes text such as `089`, which a study's reader would take for a number."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        changed = tag.endswith(":str") and plain(value) != value
        return super().represent_scalar(tag, value, '"' if changed else style)


def _stamped(body: str) -> str:
    return _STAMP.format(hashlib.sha256(body.encode()).hexdigest()[:12]) + body


def _check_ours(path: Path) -> None:
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    if path.exists() and text != _stamped(text.partition("\n")[2]):
        fix = "Run it with `evenhand run`, remove it, or choose another folder with --out."
        raise InputError("is yours, or you have edited it, and it would be overwritten", fix, path)


def _moved(value: Any, folder: Path) -> Any:
    """A study's value, with the Python files and saved bots that it names found from `folder`."""
    if isinstance(value, dict):
        return {key: _moved(inner, folder) for key, inner in value.items()}
    if isinstance(value, str) and (found := re.match(r".+?\.(py|json|csv|xlsx)(?=:|$)", value)):
        return (
            _relative(found[0], folder) + value[found.end() :]
            if Path(found[0]).is_file()
            else value
        )
    return [_moved(item, folder) for item in value] if isinstance(value, list) else value


def _relative(name: str, folder: Path) -> str:
    return os.path.relpath(Path(name).parent.resolve() / Path(name).name, folder.resolve())


def _save(path: Path, study: dict[str, Any]) -> None:
    own = {"title": study["title"], "design": _relative(study["design"], path.parent)}
    study = _moved(study, path.parent) | own
    body = yaml.dump(
        study, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=False
    )
    try:
        write_bytes(path, _stamped(body).encode())
    except OSError as error:
        fix = "Choose another folder with --out."
        raise InputError(f"cannot be written ({error.strerror})", fix, path) from None


def _run(study: Path, folder: Path, jobs: int | None) -> None:
    """In a process of its own, as Snakemake expects. Only what Evenhand says is shown."""
    command = [
        sys.executable,
        "-m",
        "evenhand",
        "run",
        f"--out={folder.absolute()}",
        str(study.absolute()),
    ]
    if jobs:
        command.append(f"--jobs={jobs}")
    command += ["--", "--quiet", "all"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as job:
        before = signal.signal(signal.SIGTERM, lambda *_: job.send_signal(signal.SIGINT))
        for line in job.stderr or ():
            if not line.startswith("Using workflow specific profile"):  # --quiet lets it through
                print(line, end="", file=sys.stderr, flush=True)
    signal.signal(signal.SIGTERM, before)
    if job.returncode:
        raise typer.Exit(job.returncode)


def run_drafts(
    game: Game,
    keys: Mapping[str, object],
    options: Options,
    folder: Path,
    playtest: bool,
    jobs: int | None,
) -> None:
    balance, files = drafted(game, {"kind": "balance", **keys, **game.default_study()}, options)
    study, first, file = (
        folder / "study.yaml",
        folder / f"{PLAYTEST}.yaml",
        Path(str(keys["design"])),
    )
    refuse_to_overwrite(Results(folder), [*COMMON_FILES, *files], {file.resolve()})
    for path in (study, first) if playtest else (study,):
        _check_ours(path)
    _save(study, balance)
    if playtest:
        _save(first, drafted(game, {"kind": PLAYTEST, **keys}, Options())[0])
        print(f"Playtesting {file.name}. The first run of a game compiles it.", file=sys.stderr)
        _run(first, folder / PLAYTEST, jobs)
        report, findings = folder / "report.html", folder / PLAYTEST / "summary.json"
        if report.exists() and report.stat().st_mtime < findings.stat().st_mtime:
            report.unlink()  # it quotes them
    print("Searching for the smallest fix.", file=sys.stderr)
    _run(study, folder, jobs)
