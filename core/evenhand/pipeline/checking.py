"""Measuring a design against a study's targets, with no search and no files."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.engine.notes import noting
from evenhand.errors import InputError, about
from evenhand.pipeline import sweeps
from evenhand.pipeline.lookup import Chosen, chosen_kind, general_kind
from evenhand.pipeline.run import Run
from evenhand.pipeline.schema import Study, validated
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.study_kind import Targets
from evenhand.protocol.summary import Facts
from evenhand.protocol.wording import Wording, plain_wording
from evenhand.report.faults import fault_warnings
from evenhand.sheets.rules_file import read_rules


class CheckedTarget(Facts):
    name: str
    value: Estimate
    games: int
    at_least: float | None
    at_most: float | None
    met: bool
    missed: bool
    """Whether it surely is."""
    wording: Wording


class Checked(Facts):
    targets_met: bool
    targets: list[CheckedTarget]
    warnings: list[str]


class Judged(tuple[Estimate, float, float]):
    """A row of `Targets` that has words of its own, and the interval that decides it."""

    wording: Wording
    deciding: Estimate


def _checked(name: str, at: str, row: tuple[Estimate, float, float]) -> CheckedTarget:
    value, low, high = row
    deciding = row.deciding if isinstance(row, Judged) else value
    wording = row.wording if isinstance(row, Judged) else plain_wording(name)
    return CheckedTarget(
        name=name + at,
        value=value,
        games=value.count,
        at_least=low if math.isfinite(low) else None,
        at_most=high if math.isfinite(high) else None,
        met=deciding.within(low, high),
        missed=deciding.low > high or deciding.high < low,
        wording=replace(wording, title=wording.title + at),
    )


@dataclass(frozen=True)
class Checker:
    """Its fields replace the study's. The study's design stays the base of targets in per cent."""

    design: Path | None
    rules: Mapping[str, str]
    games: int | None
    seed: int | None

    def check(self, data: Any, folder: Path) -> Checked:
        chosen, rows, warnings = chosen_kind(data, folder), [], list[str]()
        rules = data.get("rules") or {}
        if isinstance(rules, dict):  # the design may need the given ones to be read at all
            data = data | {"rules": rules | dict(self.rules)}
        with noting() as notes:
            for point, plain in sweeps.expanded(chosen, data | {"runs": 1}, folder)[1]:
                at = f" at {sweeps.described(point)}" if point else ""
                for name, row in self._targets(chosen, plain, folder, warnings).items():
                    rows.append(_checked(name, at, row))
        warnings += [
            f'"{row.wording.title}" is too near its target to tell. More --games may settle it.'
            for row in rows
            if not (row.met or row.missed)
        ]
        if not rows:
            fix = "Give an objective at_most or at_least, or give --target NAME=VALUE."
            raise InputError("there is no target to check", " ".join([*warnings, fix]))
        warnings += notes.misfits.warnings() + fault_warnings(notes.faults.counted())
        met = all(row.met for row in rows)
        return Checked(targets_met=met, targets=rows, warnings=list(dict.fromkeys(warnings)))

    def _run(self, chosen: Chosen, data: dict[str, Any], folder: Path) -> Run:
        study = validated(chosen.settings_type, data)
        seed = study.seed if self.seed is None else self.seed
        study = study.model_copy(update={"rules": {**study.rules, **self.rules}, "seed": seed})
        if not self.design:
            return Run(chosen, study, folder)
        rules = {**study.rules, **read_rules(self.design), **self.rules}
        new = study.model_copy(update={"design": str(self.design), "rules": rules})
        run = Run(chosen, new, folder)
        run.first_version = study
        return run

    def _targets(
        self, chosen: Chosen, data: dict[str, Any], folder: Path, warnings: list[str]
    ) -> Targets:
        run = self._run(chosen, data, folder)
        targets = run.kind.check(self.games)
        warnings += run.game.design.warnings() if run.game.design else []
        warnings += run.warnings
        if targets is not None:
            return targets
        replaced = general_kind(chosen.kind.name)
        if replaced in (None, chosen.kind):
            with about("kind"):
                cause = f"a {chosen.kind.name} study has no targets"
                raise InputError(cause, "Check a study that has, such as a balance study.")
        assert replaced is not None
        general = Chosen(replaced)
        keys = (*Study.model_fields, *general.settings_type.checked_keys)
        return self._targets(general, {k: data[k] for k in keys if k in data}, folder, warnings)
