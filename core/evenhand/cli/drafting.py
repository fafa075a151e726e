"""The studies that `evenhand balance` writes from its options, and running them."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typer
import yaml

from evenhand.cli.common import parse_settings
from evenhand.errors import InputError, located, unknown
from evenhand.files import write_bytes
from evenhand.loading.plugins import find_class
from evenhand.protocol.game import Game
from evenhand.protocol.params import declared
from evenhand.protocol.specs import parse_spec
from evenhand.sheets.yaml_file import plain
from evenhand.studies import sweeps
from evenhand.studies.balance.run import BalanceRun
from evenhand.studies.claims import refuse_to_overwrite
from evenhand.studies.layout import COMMON_FILES, PLAYTEST, Results
from evenhand.studies.playtest.run import PlaytestRun
from evenhand.studies.run import Case, affordable, open_run, run_class

Aims = dict[str, dict[str, Any]]
SEARCH_SECONDS = 30
SEARCH_GAMES = 100
EDIT_SHARE, FEWEST_EDITS, MOST_EDITS = 1 / 12, 5, 30
_ENDS = ("at_least", "at_most")
_STAMP = "# Written by `evenhand balance`, which leaves it alone once you edit it ({}).\n"


def aimed(
    game: Game, usual: Aims, specs: Sequence[str] | None, targets: Sequence[str] | None
) -> Aims:
    """A study's objectives, from `--objective` and `--target`."""
    aims = {} if specs else {label: dict(keys) for label, keys in usual.items()}
    for spec in specs or ():
        with located(place="--objective"):
            name, keys = parse_spec(spec)
        label = Path(name).stem + f" {len(aims) + 1}" * (Path(name).stem in aims)
        more = {"objective": name} if label != name else {}
        aims[label] = more | {key: plain(value) for key, value in keys.items()}
    for target in targets or ():
        label, _, value = (part.strip() for part in target.partition("="))
        with located(place="--target"):
            if not value:
                raise InputError(f"'{target}' has no value", "Write NAME=VALUE, or NAME=LOW..HIGH.")
            keys = aims.setdefault(label, {})
            goal = find_class("objective", parse_spec(keys.get("objective", label))[0], game).goal
        ends = [end for end in _ENDS if end in keys]
        end = ends[0] if len(ends) == 1 else _ENDS[goal == "min"]
        band = value.split("..", 1)
        aims[label] = {key: v for key, v in keys.items() if key not in (*_ENDS, "enough")}
        aims[label] |= zip(_ENDS if len(band) > 1 else [end], map(plain, band), strict=True)
    return aims


class Draft:
    """A balance study of one file. Its paths start from the working folder until it is saved."""

    def __init__(
        self, game: Game, name: str, file: Path, rules: Mapping[str, str], seed: int
    ) -> None:
        self._game, self.file = game, file
        self.files: list[str] = []
        self.basis: dict[str, Any] = {
            "title": file.name,
            "game": name,
            "design": str(file),
            "seed": seed,
        }
        if rules:
            self.basis["rules"] = {key: _rule(value) for key, value in rules.items()}
        self.study = {"kind": "balance", **self.basis, **game.default_study()}
        kind = run_class(self.study, Path())
        self._built_in = kind is BalanceRun
        self._keys = kind.model.model_fields if self._built_in else declared(kind.kind_class)  # type: ignore[attr-defined]

    def playtest(self) -> dict[str, Any]:
        """The built-in one leaves out the tree searches, which take longer than all the rest."""
        study = {"kind": "playtest", **self.basis}
        quick = {"skills": list(self._game.ladder), "ladder": False}
        return study | (quick if run_class(study, Path()) is PlaytestRun else {})

    def _put(self, flag: str, key: str, value: Any) -> None:
        if key not in self._keys:
            fix = f"Give its own keys with --with KEY=VALUE: {', '.join(self._keys)}."
            raise InputError(
                f"does not apply to {self._game.name}'s balance study", fix, place=flag
            )
        self.study[key] = value

    def aim(self, specs: Sequence[str] | None, targets: Sequence[str] | None) -> None:
        if targets and not specs and "targets" in self._keys:
            self.study["targets"] = parse_settings(targets, "--target")
        elif self._built_in or specs or targets:
            usual = self.study.get("objectives") or self._game.default_objectives
            aims = aimed(self._game, usual, specs, targets)
            self._put("--objective" if specs else "--target", "objectives", aims)

    def limit(self, most: int | None, locks: Sequence[str], within: float | None) -> None:
        cells = self._game.design.cells() if self._game.design else ()
        if self._built_in and cells:
            aims, usual = self.study["objectives"], round(len(cells) * EDIT_SHARE)
            edits = {"at_most": min(max(usual, FEWEST_EDITS), MOST_EDITS)} | aims.pop("edits", {})
            aims["edits"] = edits | ({"at_most": most} if most else {})
            if any(not (cell.categorical or cell.group) for cell in cells):
                aims.setdefault("edit_size", {"objective": "edits", "by": "size"})
        elif most:
            self._put("--max-edits", "max_edits", most)
        if locks:
            names = {name for cell in cells for name in (cell.row, cell.column)}
            found = [_lock(lock, names) if names and self._built_in else lock for lock in locks]
            self._put("--lock", "locked", [*self.study.get("locked", ()), *found])
        if within is not None and "within" in self._keys:
            self.study["within"] = within
        elif within is not None:
            self._put(
                "--within", "bounds", self.study.get("bounds", {}) | {"*": {"within": within}}
            )

    def set(self, keys: Mapping[str, str]) -> None:
        """Add any other keys, check the whole, and size the search if the game has not."""
        try:
            given = {key: yaml.safe_load(value) for key, value in keys.items()}
        except (yaml.YAMLError, RecursionError):
            raise InputError(
                "a value is not valid YAML", "Put it in quotes.", place="--with"
            ) from None
        if self._built_in:
            self.study.setdefault("games", SEARCH_GAMES)
        self.study = sweeps.applied(self.study, given)
        try:
            run = open_run(self.study, Path())
        except InputError as error:
            error.place = error.place or ".".join(map(str, error.keys)) or None
            raise
        if isinstance(run, BalanceRun) and "evaluations" not in run.study.optimizer:
            each = run.cost(Case("", 0, {label: goal.games for label, goal in run.goals.items()}))
            least = 30 * run.optimizer.population
            budget = affordable(SEARCH_SECONDS, each + 1e-4, least=least, most=80_000)
            self.study["optimizer"] = run.study.optimizer | {"evaluations": budget}
        self.files = [*COMMON_FILES, *run.files()]


def _rule(text: str) -> Any:
    """A value as YAML would have it, unless that would change its spelling."""
    value = plain(text)
    return value if str(value).lower() == text.lower() and value is not None else text


def _lock(text: str, names: set[str]) -> str | list[str]:
    """Names may hold colons themselves."""
    pairs = ([text[:at].strip(), text[at + 1 :].strip()] for at, c in enumerate(text) if c == ":")
    if found := text if text in names else next((p for p in pairs if names.issuperset(p)), None):
        return found
    with located(place="--lock"):
        strange = (part.strip() for part in text.split(":") if part.strip() not in names)
        raise unknown("row or column", next(strange, text), names)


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
    command += [f"--jobs={jobs}"] * bool(jobs) + ["--", "--quiet", "all"]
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


def run_drafts(draft: Draft, folder: Path, playtest: bool, jobs: int | None) -> None:
    study, first = folder / "study.yaml", folder / f"{PLAYTEST}.yaml"
    refuse_to_overwrite(Results(folder), draft.files, {draft.file.resolve()})
    for path in [study] + [first] * playtest:
        _check_ours(path)
    _save(study, draft.study)
    if playtest:
        _save(first, draft.playtest())
        print(
            f"Playtesting {draft.file.name}. The first run of a game compiles it.", file=sys.stderr
        )
        _run(first, folder / PLAYTEST, jobs)
        report, findings = folder / "report.html", folder / PLAYTEST / "summary.json"
        if report.exists() and report.stat().st_mtime < findings.stat().st_mtime:
            report.unlink()  # it quotes them
    print("Searching for the smallest fix.", file=sys.stderr)
    _run(study, folder, jobs)
