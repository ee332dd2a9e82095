"""A small matrix of numbers with named rows and columns, shaded by size, that the user may type into."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from ..engine.arrays import Floats
from .controls import read_number, tooltip
from .plot import shortened
from .theme import series_colour

ROW_HEIGHT = 22


class MatrixEditor(QTableWidget):
    # The row, the column and the number that the user typed.
    entered = Signal(int, int, float)
    refused = Signal(str)

    def __init__(self, name: str, colour: int = 0, editable: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._colour = colour
        self.values: Floats = np.empty((0, 0))
        triggers = self.EditTrigger
        typing = triggers.DoubleClicked | triggers.AnyKeyPressed
        self.setEditTriggers(typing | triggers.EditKeyPressed if editable else triggers.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setMinimumSectionSize(44)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.itemChanged.connect(self._read)

    def show_matrix(
        self, rows: Sequence[str], columns: Sequence[str], values: Floats, top: float = 1
    ) -> None:
        """`top` is the value that gets the deepest shade. A cell that holds NaN is blank, and takes no number."""
        self.values = values
        with QSignalBlocker(self):
            self.setRowCount(len(rows))
            self.setColumnCount(len(columns))
            for names, put in ((rows, self.setVerticalHeaderItem), (columns, self.setHorizontalHeaderItem)):
                for place, name in enumerate(names):
                    heading = QTableWidgetItem(shortened(name, 16))
                    heading.setToolTip(tooltip(name))
                    put(place, heading)
            for (row, column), value in np.ndenumerate(values):
                if (cell := self.item(row, column)) is None:
                    self.setItem(row, column, cell := QTableWidgetItem())
                blank = bool(np.isnan(value))
                cell.setText("" if blank else f"{value:.6g}")
                cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                cell.setBackground(
                    series_colour(self._colour, 0 if blank else 0.5 * min(float(value) / top, 1))
                )
                cell.setFlags(Qt.ItemFlag.NoItemFlags if blank else QTableWidgetItem().flags())

    def _read(self, cell: QTableWidgetItem) -> None:
        row, column, text = cell.row(), cell.column(), cell.text()
        # The cell shows the old value until its owner has accepted the new one.
        with QSignalBlocker(self):
            cell.setText(f"{self.values[row, column]:.6g}")
        value = read_number(text) if text.strip() else 0.0
        if value is None:
            self.refused.emit(f"{self.accessibleName()}: '{text}' is not a number")
        else:
            self.entered.emit(row, column, value)
