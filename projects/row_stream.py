"""Rows of a table as they arrive, with no line read ahead. Numbers and gaps are spelled as in files."""

import csv
import math
from collections.abc import Iterator, Sequence
from typing import TextIO

import numpy as np

from ..engine.errors import UserError, require
from .tables.cells import NUMBER_GAPS, Cells, Grid, number, quote
from .tables.dates import looks_like_date
from .tables.layout import DELIMITERS, Row, column_names, is_footer
from .tables.numerals import readings
from .tables.sources import MAX_LINE

# Stands for the delimiter of a table with one column, whose cells may hold a decimal comma.
_UNDIVIDED = "\x1f"


def _split(line: str, delimiter: str) -> Row:
    text = line.strip() if delimiter == " " else line
    try:
        return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error as error:
        raise UserError(f"{quote(line)} is no row of a table ({error})") from None


def _is_data(row: Row) -> bool:
    values = [cell for cell in row if cell.lower() not in NUMBER_GAPS]
    return any(map(readings, values)) and all(readings(cell) or looks_like_date(cell) for cell in values)


class RowStream:
    """Waits for the header that has the `wanted` columns. None among them stands for the last column."""

    def __init__(self, stream: TextIO, wanted: Sequence[str | None]) -> None:
        self._lines = self._numbered(stream)
        self._waiting: list[tuple[int, str]] = []
        self._decimal_mark: str | None = None
        problem = "there are no rows"
        for count, line in self._lines:
            if not line.strip():
                continue
            first = next((sign for sign in DELIMITERS[:-1] if len(_split(line, sign)) > 1), None)
            for delimiter in [first] if first else [_UNDIVIDED, " "]:
                row = _split(line, delimiter)
                is_data = _is_data(row)
                self.header, self._delimiter = column_names([""] * len(row) if is_data else row), delimiter
                grid = Grid(tuple(Cells(name, ()) for name in self.header), np.empty(0, int))
                found = [grid.columns[-1] if name is None else grid.find(name) for name in wanted]
                if all(cells is not None for cells in found):
                    self.columns = [cells.name for cells in found if cells is not None]
                    self._waiting = [(count, line)] if is_data else []
                    return
                if any(map(readings, row)) and count > 1 and problem.startswith("There"):
                    raise UserError(problem)
                if delimiter != " ":
                    problem = grid.lacks(str(wanted[[cells is None for cells in found].index(True)]))
                require(not is_data, problem)
        raise UserError(problem)

    @staticmethod
    def _numbered(stream: TextIO) -> Iterator[tuple[int, str]]:
        for count, line in enumerate(iter(lambda: stream.readline(MAX_LINE), ""), 1):
            require(len(line) < MAX_LINE, f"Line {count} is longer than the limit of {MAX_LINE:,} characters")
            require("\0" not in line, f"Line {count} is not UTF-8 text; name its encoding with --encoding")
            if not line.startswith("# "):
                yield count, line.removeprefix("\ufeff")

    def __iter__(self) -> Iterator[tuple[Row, list[float]]]:
        """Each row's cells, and the numbers in the wanted columns, with NaN for a gap."""
        width, positions = len(self.header), [self.header.index(name) for name in self.columns]
        for source in (self._waiting, self._lines):
            for count, line in source:
                row = _split(line, self._delimiter) or [""]
                # In a single column an empty line is a gap.
                if (column_names(row) == self.header and any(row)) or (width > 1 and not any(row)):
                    continue
                if any(row) and is_footer(row, width):
                    continue
                require(
                    len(row) >= width and not any(row[width:]),
                    f"Line {count} has {len(row)} value(s) where the table has {width} ({quote(line)})",
                )
                numbers = [self._number(row[i], count, self.header[i]) for i in positions]
                yield row[:width], numbers

    def _number(self, cell: str, line: int, column: str) -> float:
        if cell.lower() in NUMBER_GAPS:
            return math.nan
        ways, place = readings(cell), f"Line {line}: {quote(cell)} in the column {quote(column)}"
        require(ways, f"{place} is not a number; correct or empty that cell")
        if len(ways) == 1:
            self._decimal_mark = next(iter(ways))
        spellings = sorted(set(ways.values()), key=len)
        if len(spellings) == 1:
            return number(spellings[0])
        # 1,234 can be read in two ways. Earlier rows decide or, as in a file, the delimiter's custom.
        custom = "," if self._delimiter == ";" else "."
        mark = self._decimal_mark or (custom if custom in cell else None)
        if mark is None:
            raise UserError(
                f"{place} could be {' or '.join(spellings)}; send numbers without thousands separators"
            )
        return number(ways[mark])
