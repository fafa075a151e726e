"""What a sweep shows, in sentences, with the weightiest first."""

from collections.abc import Sequence

import numpy as np

from evenhand.protocol.summary import SEED, Comparison, Interaction, SettingEffect
from evenhand.report.sweep_names import FigureName, SweepPage, setting_names
from evenhand.report.words import listed

MAX_NAMED = 4


def matters(entry: SettingEffect | Interaction) -> bool:
    return bool(entry.test and entry.test.matters)


def _size(entry: SettingEffect | Interaction) -> float:
    """Of an interaction, it leaves out what each line does by itself."""
    if isinstance(entry, SettingEffect):
        return float(np.ptp([level.mean for level in entry.levels]))
    means = np.array(entry.means)
    return float(np.ptp(means - means.mean(axis=0) - means.mean(axis=1, keepdims=True)))


class SweepFindings:
    def __init__(self, comparison: Comparison, page: SweepPage) -> None:
        self.comparison = comparison
        self.figures = {row.figure: FigureName.of(row.figure, page) for row in comparison.overall}
        self.effects: dict[str, list[SettingEffect]] = {}
        """By line."""
        self.pairs: dict[tuple[str, str], list[Interaction]] = {}
        for effect in comparison.by_setting:
            self.effects.setdefault(effect.setting, []).append(effect)
        for pair in comparison.interactions:
            self.pairs.setdefault(pair.settings, []).append(pair)
        self.names = setting_names(list(self.effects))

    def quoted(self, *lines: str) -> str:
        return listed([f"“{self.names[line]}”" for line in lines])

    def in_a_pairing(self, line: str, figure: str | None = None) -> bool:
        return any(
            line in pair.settings and figure in (None, pair.figure) and matters(pair)
            for pair in self.comparison.interactions
        )

    def _also(self, entries: Sequence[SettingEffect | Interaction]) -> str:
        names = [self.figures[entry.figure].phrase for entry in entries]
        if len(names) > MAX_NAMED:
            names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} more figures"]
        return listed(names)

    def _effect(self, effect: SettingEffect) -> list[str]:
        figure, by_mean = self.figures[effect.figure], sorted(effect.levels, key=lambda v: v.mean)
        start, end = sorted([by_mean[0], by_mean[-1]], key=effect.levels.index)
        before, after = figure.shown(start.mean, end.mean)
        change = f"Changing {self.quoted(effect.setting)} from {start.value} to {end.value}"
        return [f"{change} takes {figure.phrase} from {before} to {after}."]

    def _pairing(self, pair: Interaction) -> list[str]:
        figure, means = self.figures[pair.figure], np.array(pair.means)

        def where(cell: np.intp) -> str:
            places = zip(pair.settings, pair.values, divmod(cell, means.shape[1]), strict=True)
            return listed([f"{self.names[line]} = {values[n]}" for line, values, n in places])

        low, high = figure.shown(means.min(), means.max())
        return [
            f"The pairing of {self.quoted(*pair.settings)} matters: it takes {figure.phrase} from"
            f" {low} to {high}.",
            f"What one does depends on the other, so choose them together. It is {low} with"
            f" {where(means.argmin())}, and {high} with {where(means.argmax())}.",
        ]

    def _found(self, entries: Sequence[SettingEffect | Interaction]) -> list[str]:
        first, *others = entries
        if isinstance(first, Interaction):
            sentences, subject = self._pairing(first), "That pairing"
        else:
            sentences, subject = self._effect(first), f"Changing {self.quoted(first.setting)}"
        return sentences + ([f"{subject} also changes {self._also(others)}."] if others else [])

    def _not_found(self, line: str) -> list[str]:
        """Too few games is no proof that nothing changes, so it says what they leave open."""
        effects, name = self.effects[line], self.quoted(line)
        evidence = "runs" if self.comparison.searched else "games"
        if line == SEED:
            figure, means = self.figures[effects[0].figure], [v.mean for v in effects[0].levels]
            low, high = figure.shown(min(means), max(means))
            return [
                f"The seed changes only the luck, which took {figure.phrase} from {low} to {high}."
            ]
        tested = [(effect.figure, effect.test.at_most) for effect in effects if effect.test]
        if not tested:
            if all(len(effect.levels) < 2 for effect in effects):
                return [f"No figure was measured at two values of {name}, so none is compared."]
            more = "Set runs above 1" if self.comparison.searched else "Play more games"
            return [f"There are too few {evidence} to tell whether {name} matters.", f"{more}."]
        unclear = f"These {evidence} show no clear effect of {name}"
        for label, at_most in tested:
            if at_most:
                figure = self.figures[label]
                average = " on average" if len(self.effects) > 1 else ""
                return [
                    f"{unclear}, but it could still move {figure.phrase} by up to"
                    f" {figure.gap(at_most)}{average}.",
                    f"More {evidence} would narrow that.",
                ]
        return [f"{unclear}: the figures came out the same. More {evidence} might differ."]

    def sentences(self) -> list[str]:
        """A kind lists its chief figure first, so that is the one to speak of."""
        order = {figure: place for place, figure in enumerate(self.figures)}
        groups: list[Sequence[SettingEffect | Interaction]] = [*self.effects.values()]
        groups += self.pairs.values()
        moved = [some for group in groups if (some := list(filter(matters, group)))]
        moved.sort(key=lambda entries: (order[entries[0].figure], -_size(entries[0])))
        found = [sentence for entries in moved for sentence in self._found(entries)]
        for line in sorted(self.effects, key=lambda line: line == SEED):
            if not (any(map(matters, self.effects[line])) or self.in_a_pairing(line)):
                found += self._not_found(line)
        return list(dict.fromkeys(reversed(found)))[::-1]  # like advice is given once, at the end
