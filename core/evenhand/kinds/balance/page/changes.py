"""The recommended design: the cards that change, and all its values."""

from evenhand.kinds.balance.summary import BalanceSummary, DesignRow
from evenhand.protocol.blocks import Grid, Leading, Marked, Pictures, Section
from evenhand.report.words import counted, exactly, listed

MAX_ROWS = 100  # of a longer design, only the changed rows are shown
MAX_CHANGES = 40  # more are easier to read in the grid


def _pictures(summary: BalanceSummary) -> dict[str, str]:
    """A lone picture, such as a board, has the old one beside it. Cards say what has changed."""
    design = summary.design
    if len(design.pictures) == 1 and not any(row.name in design.pictures for row in design.rows):
        before = {f"{name}, before": svg for name, svg in design.pictures_before.items()}
        return design.pictures | before
    captions = {
        row.name: f"{row.name}: "
        + "; ".join(f"{k} {exactly(v)} → {exactly(row.values[k])}" for k, v in row.before.items())
        for row in design.rows
        if row.before
    }
    return {captions.get(name, name): svg for name, svg in design.pictures.items()}


def _grid(summary: BalanceSummary) -> Grid:
    def cell(row: DesignRow, column: str) -> str | Marked:
        text = exactly(row.values[column]) if column in row.values else ""
        if column in row.before:
            return Marked(text, "changed", f"was {exactly(row.before[column])}")
        return text

    design = summary.design
    rows = [row for row in design.rows if row.before or len(design.rows) <= MAX_ROWS]
    cells = [[row.name, *(cell(row, column) for column in design.columns)] for row in rows]
    return Grid(["", *design.columns], cells)


def _files(summary: BalanceSummary) -> str:
    if summary.rules_file and summary.rule_changes:
        return (
            f"The whole fix is in {summary.best_file} and {summary.rules_file}. Keep the two"
            " together, and every command applies the new rules."
        )
    return f"It is saved as {summary.best_file}."


def what_to_change(summary: BalanceSummary) -> list[Section]:
    design, pictures = summary.design, _pictures(summary)
    if summary.advice != "change" or not design.rows:
        return []
    lines = design.changes[:MAX_CHANGES]
    if more := len(design.changes[MAX_CHANGES:]):
        lines.append(f"And {counted(more, 'more change')}.")
    if summary.freedom.pool:
        lines.insert(0, f"Chosen: {listed([row.name for row in design.rows])}.")
    blocks: list[str | Grid | Pictures] = [Pictures(pictures)] if pictures else []
    changed = [row.name for row in design.rows if row.before]
    if design.changes and (more or not design.pictures.keys() >= set(changed)):
        blocks.append(_grid(summary) if more else Grid(["Edit"], [[line] for line in lines]))
    title = "What to change" if changed else "The recommended design"
    return [Leading(title, [*blocks, _files(summary)], lines=lines)]


def every_value(summary: BalanceSummary) -> list[Section]:
    design = summary.design
    changed = sum(len(row.before) for row in design.rows)
    text = (
        f"{changed:,} of {counted(sum(len(row.values) for row in design.rows), 'value')} changed."
    )
    if summary.from_nothing:
        text = f"Values are rounded here; {summary.best_file} has them in full."
    found = [Section("Every value", [text, _grid(summary)], folded=True)] if design.rows else []
    if design.notes:
        notes = Grid([""], [[note] for note in design.notes])
        found.append(Section("How your file was read", [notes], folded=True))
    return found
