"""The two columns that the plots show."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ....engine.clustering.analysis import Analysis
from ....widgets.controls import Choice, label, row


class Axes(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.x_choice, self.y_choice = Choice("Across", characters=14), Choice("Up", characters=14)
        self.setLayout(row(label("x", "muted"), self.x_choice, label("y", "muted"), self.y_choice))
        # The columns for which the pair has been chosen. It then holds still while the clusters change.
        self._settled_for: list[str] | None = None
        self.names: tuple[str, str | None] = "", None
        for choice in (self.x_choice, self.y_choice):
            choice.chosen.connect(self._choose)

    def reset(self) -> None:
        self._settled_for = None

    def offer(self, analysis: Analysis) -> None:
        """Until the user chooses, the pair is the one that tells the clusters apart best."""
        names = list(analysis.centres())
        if names != self._settled_for:
            self._settled_for = names if analysis.validity else None
            self.x_choice.offer((name, name) for name in names)
            self.y_choice.offer([*((name, name) for name in names), (None, "(membership)")])
            x, *others = sorted(analysis.by_separation()[:2], key=names.index) or [""]
            self._select(x, next(iter(others), None))

    def _select(self, x: str, y: str | None) -> None:
        self.names = x, y
        self.x_choice.select(x)
        self.y_choice.select(y)

    def _choose(self) -> None:
        (x, y), (before_x, before_y) = (self.x_choice.value, self.y_choice.value), self.names
        if x == y:
            # Choosing the other axis's column swaps the two.
            x, y = (x, None) if before_y is None else (before_y, before_x)
        self._select(x, y)
        self._settled_for = [self.x_choice.itemText(place) for place in range(self.x_choice.count())]
        self.changed.emit()
