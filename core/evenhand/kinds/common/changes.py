"""How two versions of a game differ, in sentences."""

from evenhand.protocol.design import Design
from evenhand.protocol.game import Game
from evenhand.protocol.params import settings
from evenhand.report.words import listed


def _changes(old: Design | None, new: Design | None) -> list[str]:
    if old is None or new is None:
        return []
    before, after = ([(cell.row, cell.column) for cell in d.cells()] for d in (old, new))
    if before == after:
        same = old.describe() == new.describe()
        return new.changes(old) or [
            "The two are the same." if same else "They differ in no value that a search changes."
        ]
    lines = []
    for axis in (0, 1):
        was, now = (dict.fromkeys(cell[axis] for cell in cells) for cells in (before, after))
        lines += [f"Removed: {name}." for name in was if name not in now]
        lines += [f"Added: {name}." for name in now if name not in was]
    known = dict(zip(before, zip(old.cells(), old.values(), strict=True), strict=True))
    for cell, value in zip(new.cells(), new.values(), strict=True):
        first, earlier = known.get((cell.row, cell.column), (cell, value))
        if first.shown(earlier) != cell.shown(value):
            lines.append(cell.changed(first.shown(earlier), cell.shown(value)))
    return lines


def _rule_changes(old: Game, new: Game) -> list[str]:
    before, after = settings(old), settings(new)
    shown = {k: listed(v) or "none" if isinstance(v, list) else v for k, v in after.items()}
    return [
        f"Rules: {k.replace('_', ' ')} is now {shown[k]}." for k in after if after[k] != before[k]
    ]


def changes_between(old: Game, new: Game) -> list[str]:
    return _rule_changes(old, new) + _changes(old.design, new.design)
