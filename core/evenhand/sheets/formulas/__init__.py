"""Working out a workbook's formulas, for many sets of edits at once."""
