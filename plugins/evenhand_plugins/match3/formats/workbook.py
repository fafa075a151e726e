"""Levels as an Excel workbook: a sheet a level, with keys in column A and values to their right."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evenhand import InputError, Table
from evenhand_plugins.match3.art import PAINTS
from evenhand_plugins.match3.formats.parsing import (
    FORMAT_VERSION,
    KEYS,
    Draft,
    Reading,
    check_version,
    key_of,
)
from evenhand_plugins.match3.levels import GRIDS, MAX_SIDE, Level, Place
from evenhand_plugins.match3.mechanics import BLOCKERS, COLOURS, TACTICS, THINGS

HELP = "Help"
XLS_COPY = "An .xls file's copies are .xlsx, with its values but no formulas or styling."
_FILLS = {"#": "#404040", "|": "#c8d3dc", "D": "#e2a83f"}
_FILLS |= {name[0]: paint for name, paint in zip(COLOURS, PAINTS, strict=True)}
_FILLS |= {blocker.letter: "#d9c7b0" for blocker in BLOCKERS}
_GUIDE = [
    ("format_version", str(FORMAT_VERSION)),
    ("A level", "Copy a sheet and rename it. Keys go in column A, and their values to the right."),
    ("moves", "The move limit."),
    ("colours", f"How many, or a weight for each of {', '.join(COLOURS)}."),
    ("goals", f"Pairs of cells: what, and how many or 'all'. Of: {', '.join(THINGS)}."),
    ("tactics", f"The bot's priorities, first to last. Of: {', '.join(TACTICS)}."),
    ("stars", "Three scores."),
    ("deviation", "How often this level's players move at random, from 0 to 1."),
    ("target", "The win rate that tuning aims for."),
    ("boss_every", "Moves between a boss's attacks; boss_adds is the blocker that it adds."),
    ("board", ". any piece   # hole   | pipe   _ starts empty   D diver"),
    ("", "   ".join(f"{name[0]} {name}" for name in COLOURS)),
    ("", "H row clearer   V column clearer   X bomb   S colour bomb"),
    *(("", f"{b.letter} {b.name}, which {b.about}; {b.letter}4 has 4 layers") for b in BLOCKERS),
    ("", "~ is part of the cell to its left, and ^ of the cell above"),
    ("ice, sand", "Grids the size of the board, as are the rest. 1 to 9 layers."),
    ("objects", "O, with ~ and ^, under sand."),
    ("locks", "L"),
    ("coating", "o is to be coated, and C starts coated."),
    ("exits", "E; by default the bottom of each column."),
    ("spawners", "Every 12th piece in that column is H, V, M (either), X or D."),
]


def _trimmed(cells: Sequence[str]) -> list[str]:
    filled = [index for index, cell in enumerate(cells) if cell]
    return list(cells[: filled[-1] + 1]) if filled else []


class _Sheet:
    def __init__(self, title: str, grid: list[list[str]]) -> None:
        self.title = title
        self.rows = [[cell.strip() for cell in row] for row in grid]
        self.edge = min((n for row in self.rows for n, cell in enumerate(row) if cell), default=0)
        """The column of the keys."""
        self.keyed = {
            n: key_of(row[self.edge])
            for n, row in enumerate(self.rows)
            if any(row[: self.edge + 1])
        }
        self.starts: dict[str, Place] = {}
        """Where each key's value begins."""

    def where(self, key: str, place: Place | None = None) -> str:
        from openpyxl.utils import get_column_letter

        if key not in self.starts:
            return f"sheet '{self.title}'"
        row, column = (a + b for a, b in zip(self.starts[key], place or (0, 0), strict=True))
        return f"sheet '{self.title}', cell {get_column_letter(column + 1)}{row + 1}"

    def _blocks(self) -> Iterator[tuple[str, int, list[list[str]]]]:
        """Each key with its row, and the cells from there to the next key."""
        ends = [*self.keyed, len(self.rows)][1:]
        for (row, key), end in zip(self.keyed.items(), ends, strict=True):
            yield key, row, [_trimmed(cells[self.edge + 1 :]) for cells in self.rows[row:end]]

    def draft(self) -> Draft:
        data: dict[str, Any] = {}
        for key, row, block in self._blocks():
            if not any(block) or (key not in KEYS and not data and not block[0]):
                continue  # a title, or a key left blank
            if key in data and key != "goals":
                self.starts[key] = row, self.edge
                raise InputError(f"{key} is set twice", "Keep one.", place=self.where(key))
            self.starts.setdefault(key, (row, self.edge + 1))
            if key in GRIDS:
                data[key] = block
            else:
                cells = [cell for cells in block for cell in cells if cell]
                data[key] = " ".join([data.get(key, ""), *cells]).strip()
        self._shape_grids(data)
        return Draft({"name": self.title} | data, self.where)

    def _shape_grids(self, data: dict[str, Any]) -> None:
        """A grid starts beside its key, or under it if the board does. Layers may have blanks."""
        board = data.get("board", [[""]])
        skip = next(n for n, cells in enumerate(board) if cells)
        height = max(n for n, cells in enumerate(board, 1) if cells) - skip
        width = max(map(len, board))
        for key in data.keys() & set(GRIDS):
            rows = data[key][skip:]
            self.starts[key] = self.starts[key][0] + skip, self.edge + 1
            if any(data[key][:skip]):
                cause, fix = f"{key} starts higher than the board does", "Move it under its key."
                raise InputError(cause, fix, place=self.where(key))
            rows = (rows + [[]] * height)[:height] + [cells for cells in rows[height:] if cells]
            if width == 1:  # each row is written in one cell
                data[key] = ["".join(cells) or "." for cells in rows]
            else:
                data[key] = [c + [""] * (width - len(c)) * (key != "board") for c in rows]


def _sheets(path: Path) -> list[_Sheet]:
    return [_Sheet(title, grid) for title, grid in Table.grids(path).items()]


def _is_level(sheet: _Sheet) -> bool:
    return sheet.title != HELP and bool({"board", "moves"} & set(sheet.keyed.values()))


def read(path: Path) -> Reading:
    drafts, remarks = [], [XLS_COPY] if path.suffix.lower() == ".xls" else []
    for sheet in _sheets(path):
        if _is_level(sheet):
            drafts.append(sheet.draft())
        elif sheet.title == HELP:
            for row in (n for n, key in sheet.keyed.items() if key == "format_version"):
                check_version("".join(sheet.rows[row][sheet.edge + 1 :]))
        elif sheet.keyed:
            remarks.append(
                f"The sheet '{sheet.title}' has no `board` or `moves`, so is not a level."
            )
    return Reading(drafts, remarks=tuple(remarks))


def _cells(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [item for pair in value.items() for item in pair]
    return value if isinstance(value, list) else [value]


def edited(path: Path, changes: Sequence[dict[str, Any]]) -> bytes:
    """The user's workbook, with only the changed cells different, and marked."""
    edits: dict[str, dict[Place, str | float]] = {}
    for sheet, changed in zip(filter(_is_level, _sheets(path)), changes, strict=True):
        for key, value in changed.items():
            own = edits.setdefault(sheet.title, {})
            rows = [row for row, name in sheet.keyed.items() if name == key]
            if not rows:
                rows = [len(sheet.rows) + 1 + len(own)]
                own[rows[0], sheet.edge] = key
            end = min((row for row in sheet.keyed if row > rows[-1]), default=len(sheet.rows))
            old = {
                (row, column): cell
                for row in range(rows[0], end)
                for column, cell in enumerate(sheet.rows[row])
                if column > sheet.edge and cell
            }
            new = _cells(value)
            spare = [(rows[0], sheet.edge + 1 + n) for n in range(len(new))]
            wanted = dict(zip(old if len(old) == len(new) else spare, new, strict=True))
            own |= {place: "" for place in old if place not in wanted}
            own |= {at: v for at, v in wanted.items() if old.get(at, "").lower() != str(v)}
    return Table.edited_grids(path, edits)


def _title(name: str, taken: Sequence[str]) -> str:
    """Excel limits a title; the name then gets a row of its own."""
    title = "".join(" " if c in "[]:*?/\\'" else c for c in name)[:31].strip()
    clashes = not title or title.lower() in [other.lower() for other in (*taken, HELP, "History")]
    return f"{title[:24]} ({len(taken) + 1})" if clashes else title


def written(levels: Sequence[Level]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.formatting.rule import FormulaRule
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

    book = Workbook()
    book.remove(book.worksheets[0])
    line = Side("thin", "B0B8C0")
    edge, centred, bold = Border(line, line, line, line), Alignment("center"), Font(b=True)
    for level in levels:
        sheet = book.create_sheet(_title(level.name, book.sheetnames))
        sheet.sheet_format.defaultColWidth, sheet.column_dimensions["A"].width = 8, 13
        row = 1
        for key, value in level.data().items():
            if key == "name" and value == sheet.title:
                continue
            row += key in GRIDS
            sheet.cell(row, 1, key).font = bold
            for cells in level.grids.get(key, [_cells(value)]):
                for column, item in enumerate(cells, 2):
                    cell = sheet.cell(row, column, item)
                    cell.data_type = "s" if isinstance(item, str) else "n"  # never a formula
                    if key in GRIDS:
                        cell.border, cell.alignment = edge, centred
                row += 1
            if key == "board":
                top = row - level.size[0]
                for letter, paint in _FILLS.items():  # as rules, so that they follow an edit
                    test = f'AND(LEN(B{top})<4,EXACT(LEFT(B{top}),"{letter}"))'
                    rule = FormulaRule([test], fill=PatternFill(bgColor=paint[1:]))  # type: ignore[no-untyped-call]
                    sheet.conditional_formatting.add(f"B{top}:{chr(65 + MAX_SIDE)}{row - 1}", rule)
    guide = book.create_sheet(HELP)
    guide.column_dimensions["A"].width = 16
    for row, (key, text) in enumerate(_GUIDE, 1):
        guide.cell(row, 1, key).font = bold
        guide.cell(row, 2, text)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
