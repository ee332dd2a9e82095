"""How a dependency network's nodes and edges are drawn, in the units of its layout."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from ..engine.arrays import Floats
from ..engine.graphical.findings import degree_text
from ..engine.graphical.layout import Point
from ..engine.graphical.network import DependencyNetwork, Edge
from .theme import colours, faded, series_colour

WIDTH, TITLE, ROW, PADDING = 176.0, 25.0, 19.0, 5.0
MOST_ROWS = 5
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MIDDLE = Qt.AlignmentFlag.AlignCenter


def card_height(values: int) -> float:
    return TITLE + ROW * min(values, MOST_ROWS) + PADDING


def _write(
    painter: QPainter, box: QRectF, text: str, side: Qt.AlignmentFlag, size: int = 12, bold: bool = False
) -> None:
    font = QFont(painter.font())
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)
    # Long names often differ only at their end.
    shown = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, side | Qt.TextFlag.TextSingleLine, shown)


@dataclass
class Card:
    """A node, with a bar for each value."""

    network: DependencyNetwork
    index: int
    box: QRectF
    degrees: Floats | None = None
    observed: int | None = None

    @property
    def shown_values(self) -> list[int]:
        """All values or, of many, the likeliest."""
        count = len(self.network.nodes[self.index].values)
        if count <= MOST_ROWS:
            return list(range(count))
        ranking = np.arange(count) if self.degrees is None else np.argsort(-self.degrees, kind="stable")
        return sorted(ranking[: MOST_ROWS - 1].tolist())

    def row(self, place: int) -> QRectF:
        return QRectF(
            self.box.left() + PADDING, self.box.top() + TITLE + ROW * place, WIDTH - 2 * PADDING, ROW
        )

    def value_at(self, point: QPointF) -> int | None:
        return next(
            (value for at, value in enumerate(self.shown_values) if self.row(at).contains(point)), None
        )

    def paint(self, painter: QPainter, selected: bool, detailed: bool, hovered: int | None) -> None:
        look, node = colours(), self.network.nodes[self.index]
        painter.setPen(QPen(QColor(look.accent), 2.5) if selected else QPen(faded(look.muted, 0.6), 1))
        painter.setBrush(QColor(look.stripe if self.observed is None else look.selection))
        painter.drawRoundedRect(self.box, 6, 6)
        painter.setPen(QColor(look.text))
        inside = self.box.adjusted(8, 0, -8, 0)
        if not detailed:
            _write(painter, inside, node.name, _MIDDLE, 28, bold=True)
            return
        inside.setHeight(TITLE)
        _write(painter, inside, node.name, _LEFT, 13, bold=True)
        shown = self.shown_values
        for place, value in enumerate(shown):
            row = self.row(place).adjusted(0, 1, 0, -1)
            words = row.adjusted(4, 0, -4, 0)
            if self.degrees is not None:
                bar = QRectF(row.left(), row.top(), row.width() * self.degrees[value], row.height())
                painter.fillRect(bar, series_colour(value, 0.38))
                is_given = value == self.observed
                text = "given" if is_given else degree_text(self.network, float(self.degrees[value]))
                _write(painter, words, text, _RIGHT, bold=is_given)
            _write(painter, words.adjusted(0, 0, -46, 0), node.values[value], _LEFT)
            if value == hovered:
                painter.strokePath(_outline(row), QPen(QColor(look.accent), 1))
        if hidden := len(node.values) - len(shown):
            painter.setPen(QColor(look.muted))
            _write(painter, self.row(len(shown)).adjusted(4, 0, 0, 0), f"and {hidden} more", _LEFT)


def _outline(box: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(box)
    return path


@dataclass
class Arrow:
    edge: Edge
    # Its strength beside the network's strongest, from 0 to 1.
    share: float
    start: QPointF
    lanes: list[Point]
    tip: QPointF

    @cached_property
    def path(self) -> QPainterPath:
        path = QPainterPath(self.start)

        def curve_to(end: QPointF) -> None:
            start = path.currentPosition()
            middle = (start.x() + end.x()) / 2
            path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)

        for x, y in self.lanes:
            curve_to(QPointF(x - WIDTH / 2, y))
            path.lineTo(x + WIDTH / 2, y)
        curve_to(self.tip - QPointF(10, 0))
        return path

    @cached_property
    def middle(self) -> QPointF:
        return self.path.pointAtPercent(0.5)

    def paint(self, painter: QPainter, colour: QColor, least_width: float) -> None:
        width = least_width + 3.5 * self.share
        style = Qt.PenStyle.SolidLine if self.edge.strength > 0 else Qt.PenStyle.DashLine
        painter.strokePath(self.path, QPen(colour, width, style, Qt.PenCapStyle.FlatCap))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        half = 3.5 + width / 2
        painter.drawPolygon(
            QPolygonF([self.tip, self.tip + QPointF(-11, -half), self.tip + QPointF(-11, half)])
        )

    def paint_strength(self, painter: QPainter) -> None:
        strength, look = self.edge.strength, colours()
        text = f"{strength:,.0f}" if abs(strength) >= 100 else f"{strength:.3g}"
        box = QRectF(0, 0, 12 + 7 * len(text), 16)
        box.moveCenter(self.middle)
        painter.setPen(QColor(look.line))
        painter.setBrush(QColor(look.paper))
        painter.drawRoundedRect(box, 8, 8)
        painter.setPen(QColor(look.text))
        _write(painter, box, text, _MIDDLE, 11)
