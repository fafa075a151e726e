"""Where results go when the user names no folder. Two designs never share one."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from evenhand.errors import InputError
from evenhand.pipeline.claims import numbered
from evenhand.pipeline.layout import Results
from evenhand.sheets.yaml_file import YamlFile

RESULTS, DRAFT = Path("results"), "study.yaml"


def _design_in(folder: Path) -> Path | None:
    """The one for which `evenhand balance` wrote a study there."""
    with suppress(InputError, KeyError, TypeError):
        return (folder / YamlFile(folder / DRAFT).data["design"]).resolve()
    return None


def _has_results(folder: Path) -> bool:
    signs = folder / "summary.json", Results(folder).plan_file
    return any(path.exists() for path in signs) or _design_in(folder) is not None


def _announced(folder: Path, file: Path) -> Path:
    if folder != (usual := RESULTS / file.stem):
        print(f"Note: {usual} is taken by another file, so these go to {folder}.", file=sys.stderr)
    return folder


def folder_for_design(file: Path) -> Path:
    usual = RESULTS / file.stem
    name = re.compile(rf"{re.escape(usual.name)}(-\d+)?")
    candidates = sorted(path for path in RESULTS.glob("*") if name.fullmatch(path.name))
    own = (folder for folder in candidates if _design_in(folder) == file.resolve())
    free = (folder for folder in numbered(usual) if not _has_results(folder))
    return _announced(next(own, None) or next(free), file)


def folder_for_study(file: Path) -> Path:
    """Studies of one name take turns in a folder, but leave a design's own results alone."""
    for folder in numbered(RESULTS / file.stem):
        if _design_in(folder) is None or (folder / DRAFT).resolve() == file.resolve():
            break
    return _announced(folder, file)
