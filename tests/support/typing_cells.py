"""Typing into the cells of a matrix."""

from driving import click_cell, pause, press
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit


def type_cell(matrix, row, column, text):
    """Click a cell, type over it and press Enter."""
    first, *rest = str(text)
    click_cell(matrix, row, column)
    QTest.keyClicks(matrix, first)
    editor = next(field for field in matrix.findChildren(QLineEdit) if field.isVisible())
    QTest.keyClicks(editor, "".join(rest))
    press(editor, Qt.Key.Key_Return)
    pause(1)


def cells(matrix):
    return [[matrix.item(r, c).text() for c in range(matrix.columnCount())] for r in range(matrix.rowCount())]
