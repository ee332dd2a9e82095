"""Rows over two columns, shaded by membership or by what the projection loses, with the clusters' outlines."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from ..engine.arrays import Floats, Integers
from ..engine.assessment import spread_over
from ..engine.clustering.analysis import Analysis
from ..engine.clustering.description import DESCRIBED_ROWS, Description
from ..engine.dataset import Column
from ..engine.sentences import shown_value
from .case_plots import spread_out
from .controls import tooltip
from .figure import Numbers
from .markers import nearest, paint_dots
from .plot import KeyEntry, Plot, pen
from .theme import SERIES, colours, faded, series_colour

# Each shade costs a call to the painter.
SHADES = 8
# The loss that gets the full colour.
FULL_LOSS = 0.5


def _blended(full: list[str], which: Integers, shares: Floats) -> np.ndarray:
    """Red, green, blue and alpha: from a neutral grey at 0 to each row's colour at 1."""
    grey, ends = np.array(QColor(colours().line).getRgb()), np.array([QColor(c).getRgb() for c in full])
    steps = np.round(np.clip(shares, 0, 1) * SHADES)[:, None] / SHADES
    return (grey + steps * (ends[which % len(full)] - grey)).round().astype(np.uint8)


def _extent(column: Column) -> tuple[float, float]:
    known = column.values[np.isfinite(column.values)]
    return (-0.5, len(column.categories) - 0.5) if column.categories else (known.min(), known.max())


class ClusterPlot(Plot):
    """With no column up, the height is the membership itself. `selected` is a cluster to show alone."""

    _quantity = "membership"

    def __init__(self) -> None:
        super().__init__()
        self.analysis: Analysis | None = None
        self.selected: int | None = None
        self._x = Column("", np.empty(0))
        self._y: Column | None = None
        self._rows = np.empty(0, dtype=int)
        # Where the rows are drawn, and with shape (clusters, rows) what they are shaded by.
        self._across = self._up = self._shading = np.empty(0)
        self.ellipses = np.empty((0, 2, 0))
        # Whether rows at equal values are drawn apart.
        self.is_spread = False
        self.setMouseTracking(True)

    def show_clusters(self, analysis: Analysis, x: str, y: str | None) -> None:
        rows = spread_over(len(analysis.rows), DESCRIBED_ROWS)
        self._show(analysis, rows, analysis.clusters.memberships[:, rows], x, y)

    def _show(self, analysis: Analysis, rows: Integers, shading: Floats, x: str, y: str | None) -> None:
        self.analysis, self._rows, self._shading = analysis, rows, shading
        self._x, self._y = analysis.column(x), None if y is None else analysis.column(y)
        self._across = spread_out(self._x.values[rows], 1)
        self._up = spread_out(self._y.values[rows], 2) if self._y else np.zeros(len(rows))
        drawn = zip((self._across, self._up), (self._x, self._y), strict=True)
        self.is_spread = any(c and not np.array_equal(at, c.values[rows], equal_nan=True) for at, c in drawn)
        numeric = analysis.clusters.space.numeric
        self.ellipses = analysis.ellipses(x, y) if x in numeric and y in numeric else np.empty((0, 2, 0))
        self.name_axes(x, y or self._quantity)
        self.name_ticks("bottom", self._x.categories)
        self.name_ticks("left", self._y.categories if self._y else ())
        self.view.setRange(
            xRange=_extent(self._x), yRange=_extent(self._y) if self._y else (0, 1), padding=0.08
        )
        self.restyle()

    def select(self, cluster: int | None) -> None:
        self.selected = cluster
        self.restyle()

    @property
    def _shown(self) -> list[int]:
        every = range(len(self._shading))
        return [cluster for cluster in every if cluster == self.selected] or list(every)

    def _key_for_rows(self) -> list[KeyEntry]:
        grey = "shared evenly" if len(self._shown) > 1 else "no member"
        named: list[KeyEntry] = [
            (series_colour(cluster), "●", f"cluster {cluster + 1}") for cluster in self._shown[:12]
        ]
        return [*named, (colours().line, "●", grey)] if self._y else named

    def restyle(self) -> None:
        outline = [(colours().text, "◯", "2 standard deviations")] if len(self.ellipses) else []
        self.set_key([*self._key_for_rows(), *outline])
        self.repaint_soon()

    def _fills(self) -> np.ndarray:
        shown, memberships = self._shown, self._shading
        if len(shown) == 1:
            return _blended(list(SERIES), np.full(len(self._rows), shown[0]), memberships[shown[0]])
        shares = (len(shown) * memberships.max(axis=0) - 1) / (len(shown) - 1)
        return _blended(list(SERIES), memberships.argmax(axis=0), shares)

    def paint_over(self, painter: QPainter) -> None:
        if self.analysis is None:
            return
        rim = faded(colours().paper, 0.9)
        if self._y:
            paint_dots(painter, *self.to_pixels(self._across, self._up), self._fills(), rim)
        for cluster in () if self._y else self._shown:
            fills = _blended(list(SERIES), np.full(len(self._rows), cluster), np.ones(len(self._rows)))
            paint_dots(painter, *self.to_pixels(self._across, self._shading[cluster]), fills, rim)
        for cluster in self._shown if len(self.ellipses) else ():
            painter.strokePath(self.path(*self.ellipses[cluster]), pen(series_colour(cluster), 2))
        if self._y:
            self._paint_centres(painter, self.analysis, self._y)

    def _paint_centres(self, painter: QPainter, analysis: Analysis, y: Column) -> None:
        centres = analysis.centres()
        for cluster in self._shown:
            places = ((column, centres[column.name][cluster]) for column in (self._x, y))
            centre = self.pixel(*(c.categories.index(at) if isinstance(at, str) else at for c, at in places))
            painter.setPen(pen(series_colour(cluster), 2))
            painter.setBrush(faded(colours().paper, 0.85))
            painter.drawEllipse(centre, 9, 9)
            painter.setPen(QColor(colours().text))
            badge = QRectF(centre - QPointF(12, 12), centre + QPointF(12, 12))
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(cluster + 1))

    def mouseMoveEvent(self, ev: QMouseEvent) -> None:
        found = nearest(ev.position(), *self.to_pixels(self._across, self._up)) if self._y else None
        self.setToolTip("" if found is None else tooltip(self._about(found)))

    def _about(self, point: int) -> str:
        columns = (column for column in (self._x, self._y) if column)
        lines = [f"{c.name} = {shown_value(c.values[int(self._rows[point])], c.categories)}" for c in columns]
        own = self._shading[:, point]
        return "\n".join(
            lines + [f"{self._quantity} in cluster {c + 1}: {own[c]:.2f}" for c in np.argsort(-own)[:4]]
        )

    def numbers(self) -> Numbers:
        columns = [column.take(self._rows) for column in (self._x, self._y) if column]
        header = [
            *(c.name for c in columns),
            *(f"{self._quantity} {n + 1}" for n in range(len(self._shading))),
        ]
        cells = [
            [c.categories[int(v)] if c.categories and v == v else v for v in c.values.tolist()]
            for c in columns
        ]
        return header, list(zip(*cells, *self._shading.tolist(), strict=True))


class LossPlot(ClusterPlot):
    """A rule is an upright box, and a cluster need not be: the rows on which they differ stand out."""

    _quantity = "loss"

    def __init__(self) -> None:
        self._description: Description | None = None
        super().__init__()

    def show_loss(self, description: Description, x: str, y: str | None) -> None:
        self._description = description
        self._show(description.analysis, description.rows, description.losses, x, y)

    def _key_for_rows(self) -> list[KeyEntry]:
        look = colours()
        if not self._y:
            return super()._key_for_rows()
        boxes = [(look.text, "╌", "sets at ½")] if len(self.ellipses) else []
        return [(look.line, "●", "no loss"), (look.error, "●", f"{FULL_LOSS} or more"), *boxes]

    def _fills(self) -> np.ndarray:
        worst = self._shading[self._shown].max(axis=0)
        return _blended([colours().error], np.zeros(len(worst), dtype=int), worst / FULL_LOSS)

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        if self._description is None or self._y is None or not len(self.ellipses):
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        spans = [
            self._halves(self._description, c, at)
            for c, at in zip((self._x, self._y), self.view.viewRange(), strict=True)
        ]
        for cluster in self._shown:
            (left, right), (low, high) = (span[cluster] for span in spans)
            painter.setPen(pen(series_colour(cluster), 1.5, dashed=True))
            painter.drawRect(QRectF(self.pixel(left, high), self.pixel(right, low)))

    @staticmethod
    def _halves(description: Description, column: Column, ends: tuple[float, float]) -> Floats:
        """From where to where each cluster's set is at least a half."""
        places = np.linspace(*ends, 400)[4:-4]
        shadows = description.shadows.get(column.name)
        if shadows is None:
            return np.tile(places[[0, -1]], (len(description.losses), 1))
        inside = shadows.degrees(places) >= 0.5
        return np.column_stack([places[inside.argmax(axis=1)], places[::-1][inside[:, ::-1].argmax(axis=1)]])
