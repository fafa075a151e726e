"""A study written from a command's options. Each kind says what the options mean for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, located
from evenhand.loading.plugins import find_class
from evenhand.pipeline import sweeps
from evenhand.pipeline.lookup import chosen_kind
from evenhand.pipeline.run import Run, open_run
from evenhand.protocol.game import Game, usual_objectives
from evenhand.protocol.params import opted_in
from evenhand.protocol.specs import parse_settings, parse_spec
from evenhand.sheets.yaml_file import plain

Aims = dict[str, dict[str, Any]]
DRAFTED = "drafted"
"""In a game's default study: keys for new drafts alone, so that stored studies stay as they are."""
_ENDS = ("at_least", "at_most")


@dataclass(frozen=True)
class Options:
    """Those of `evenhand balance` that are not keys of every study."""

    objectives: Sequence[str] = ()
    targets: Sequence[str] = ()
    max_edits: int | None = None
    locks: Sequence[str] = ()
    within: float | None = None
    keys: Mapping[str, object] = field(default_factory=dict)
    """Any others, by dotted name."""


def aimed(
    game: Game, usual: Aims, specs: Sequence[str] | None, targets: Sequence[str] | None
) -> Aims:
    """A study's objectives, from `--objective` and `--target`."""
    aims = {} if specs else {label: dict(keys) for label, keys in usual.items()}
    for spec in specs or ():
        with located(place="--objective"):
            name, keys = parse_spec(spec)
        label = Path(name).stem
        if label in aims:
            label += f" {len(aims) + 1}"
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
        end = ends[0] if len(ends) == 1 else "at_most" if goal == "min" else "at_least"
        band = value.split("..", 1)
        aims[label] = {key: v for key, v in keys.items() if key not in (*_ENDS, "enough")}
        aims[label] |= zip(_ENDS if len(band) > 1 else [end], map(plain, band), strict=True)
    return aims


class Draft:
    """By default an option goes to the kind's key of its name, and is refused if there is none.

    A kind that reads them otherwise names a subclass as its `draft_type`.
    """

    def __init__(self, game: Game, study: Mapping[str, Any]) -> None:
        self.game, self.study = game, dict(study)

    def take(self, options: Options) -> None:
        if options.targets and not options.objectives and "targets" in self._keys():
            self.study["targets"] = parse_settings(options.targets, "--target")
        elif options.objectives or options.targets:
            self._put(
                "--objective" if options.objectives else "--target",
                "objectives",
                self.aims(options),
            )
        if options.max_edits is not None:
            self._put("--max-edits", "max_edits", options.max_edits)
        if options.locks:
            self._put("--lock", "locked", [*self.study.get("locked", ()), *options.locks])
        if options.within is not None and "within" not in self._keys():
            self._put("--within", "bounds", self.bounds(options.within))
        elif options.within is not None:
            self.study["within"] = options.within

    def finish(self, run: Run) -> None:
        """Add what can be chosen only once all the rest has been checked."""

    def aims(self, options: Options) -> Aims:
        usual = self.study.get("objectives") or usual_objectives(self.game)
        return aimed(self.game, usual, options.objectives, options.targets)

    def bounds(self, within: float) -> dict[str, object]:
        return self.study.get("bounds", {}) | {"*": {"within": within}}

    def _keys(self) -> list[str]:
        return list(chosen_kind(self.study, Path()).own_keys())

    def refusal(self, flag: str) -> InputError:
        cause = f"does not apply to {self.game.name}'s {self.study['kind']} study"
        fix = f"Give its own keys with --with KEY=VALUE: {', '.join(self._keys())}."
        return InputError(cause, fix, place=flag)

    def _put(self, flag: str, key: str, value: object) -> None:
        if key not in self._keys():
            raise self.refusal(flag)
        self.study[key] = value


def _draft(game: Game, study: Mapping[str, Any]) -> Draft:
    kind = chosen_kind(study, Path()).kind
    return (opted_in(kind, "draft_type", Draft) or Draft)(game, study)


def drafted(
    game: Game, start: Mapping[str, Any], options: Options
) -> tuple[dict[str, Any], list[str]]:
    """The whole study, checked, and its kind's files. Its paths start from the working folder."""
    start = {k: v for k, v in start.items() if k != DRAFTED} | start.get(DRAFTED, {})
    draft = _draft(game, start)
    draft.take(options)
    study = sweeps.applied(draft.study, options.keys)
    try:
        run = open_run(study, Path())
    except InputError as error:
        error.place = error.place or ".".join(map(str, error.keys)) or None
        raise
    draft = _draft(game, study)  # one of those keys may be for another kind
    draft.finish(run)
    return draft.study, run.kind.files()
