"""The studies that `balance` and `learn` write from their options, and running them."""

import hashlib
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from evenhand.cli.folders import DRAFT
from evenhand.cli.running import run_studies
from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.kinds.balance.of_metagame.settings import reads_metagame
from evenhand.loading.decks import deck_files
from evenhand.pipeline.claims import Claims
from evenhand.pipeline.drafting import Options, drafted
from evenhand.pipeline.layout import COMMON_FILES, EARLIER, REPLAYS, Results, path_from
from evenhand.pipeline.locking import hold
from evenhand.pipeline.run import open_run
from evenhand.protocol.game import Game
from evenhand.sheets.yaml_file import plain

_STAMP = "# Written by `evenhand {}`, which leaves it alone once you edit it ({}).\n"
TRAINING, PATCH = "training.yaml", "patch.yaml"
_COMMANDS = {TRAINING: "learn", PATCH: "diff"}
_OPENINGS = {TRAINING: "Training.", PATCH: "Finding both metagames."}


def basis(name: str, file: Path | None, rules: Mapping[str, str], seed: int) -> dict[str, object]:
    """The keys that every study has."""
    keys: dict[str, object] = {
        "title": file and file.name,
        "game": name,
        "design": file and str(file),
        "seed": seed,
    }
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


def _stamped(path: Path, body: str) -> str:
    command = _COMMANDS.get(path.name, "balance")
    return _STAMP.format(command, hashlib.sha256(body.encode()).hexdigest()[:12]) + body


def _check_ours(path: Path) -> None:
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    if path.exists() and text != _stamped(path, text.partition("\n")[2]):
        fix = "Run it with `evenhand run`, remove it, or choose another folder with --out."
        raise InputError("is yours, or you have edited it, and it would be overwritten", fix, path)


def _moved(value: Any, folder: Path) -> Any:
    """A study's value, with the Python files and saved bots that it names found from `folder`."""
    if isinstance(value, dict):
        return {key: _moved(inner, folder) for key, inner in value.items()}
    if isinstance(value, str) and (
        found := re.match(r".+?\.(py|json|csv|xlsx?|ods|ya?ml)(?=:|$)", value)
    ):
        return (
            _relative(found[0], folder) + value[found.end() :]
            if Path(found[0]).is_file()
            else value
        )
    return [_moved(item, folder) for item in value] if isinstance(value, list) else value


def _relative(name: str, folder: Path) -> str:
    return path_from(folder, Path(name).parent.resolve() / Path(name).name)


def _save(path: Path, study: dict[str, Any]) -> None:
    own = {"title": study["title"]}
    if "design" in study:
        own["design"] = _relative(study["design"], path.parent)
    if decks := study.get("decks"):
        own["decks"] = [
            _relative(spec, path.parent) if deck_files(spec) else spec
            for spec in ([decks] if isinstance(decks, str) else decks)
        ]
    if "before" in study:
        own["before"] = {"design": _relative(study["before"]["design"], path.parent)}
    study = _moved(study, path.parent) | own
    body = yaml.dump(
        study, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=False
    )
    try:
        hold(Results(path.parent))  # a live run's study must stay as it is
        write_bytes(path, _stamped(path, body).encode())
    except OSError as error:
        fix = "Choose another folder with --out."
        raise InputError(f"cannot be written ({error.strerror})", fix, path) from None


def run_drafted(study: dict[str, object], path: Path, jobs: int | None) -> None:
    """A study of `evenhand learn` or `diff`, into the folder of its file."""
    open_run(study, Path())  # so that a message names no file that the user has yet to see
    _check_ours(path)
    _save(path, study)
    print(f"{_OPENINGS[path.name]} The first run of a game compiles it.", file=sys.stderr)
    run_studies([path], path.parent, jobs)


def run_drafts(
    game: Game,
    keys: Mapping[str, object],
    options: Options,
    folder: Path,
    playtest: bool,
    jobs: int | None,
) -> None:
    start = {"kind": "balance", **keys}
    if reads_metagame({**start, **options.keys, "objectives": list(options.objectives)}, Path()):
        start, playtest = start | {"metagame": True}, False  # a playtest has only the stock deck
    else:
        start |= game.default_study()
    balance, files = drafted(game, start, options)
    file = Path(str(keys["design"]))
    studies = {folder / DRAFT: balance}
    Claims(Results(folder)).check([*COMMON_FILES, REPLAYS, *files], {file.resolve()})
    if playtest:
        shared = {key: value for key, value in options.keys.items() if key == "price"}
        first, files = drafted(game, {"kind": EARLIER, **keys}, Options(keys=shared))
        studies[folder / f"{EARLIER}.yaml"] = first
        Claims(Results(folder / EARLIER)).check([*COMMON_FILES, REPLAYS, *files], {file.resolve()})
    for path in studies:
        _check_ours(path)
    for path, study in studies.items():
        _save(path, study)
    print(f"Playing {file.name}. The first run of a game compiles it.", file=sys.stderr)
    run_studies(list(studies), folder, jobs)
