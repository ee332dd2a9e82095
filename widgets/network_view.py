"""Layers of nodes and the links between them, shaded by activation."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ..engine.network import Network, Node
from .figure import Figure, Numbers
from .plot import pen
from .theme import colours, faded, series_colour

TOP, BOTTOM = 28, 26


class NetworkView(QWidget, Figure):
    def __init__(self) -> None:
        super().__init__()
        self.network = Network((), "")
        self.setAccessibleName("Network")
        self.add_save_button()

    def set_network(self, network: Network) -> None:
        self.network = network
        self.update()

    def numbers(self) -> Numbers:
        rows = [(layer.title, node.name, node.value) for layer in self.network.layers for node in layer.nodes]
        return ("layer", "node", "value"), rows

    def _boxes(self) -> list[list[QRectF]]:
        """Each layer is as wide as its text needs, as far as the room allows, with equal gaps between."""
        layers, advance = self.network.layers, self.fontMetrics().horizontalAdvance
        # Room for a value of fixed length, so that the columns hold still while the probe moves.
        widths = [
            max((advance(node.name) for node in layer.nodes), default=0) + advance("× 00.000") + 14
            for layer in layers
        ]
        shrink = min(1, 0.8 * self.width() / max(sum(widths), 1))
        gap = (self.width() - 24 - shrink * sum(widths)) / max(len(layers) - 1, 1)
        boxes, left = [], 12.0
        for layer, width in zip(layers, widths, strict=True):
            pitch = (self.height() - TOP - BOTTOM) / max(len(layer.nodes), 1)
            height = min(pitch - 2, 26)
            tops = (TOP + pitch * (place + 0.5) - height / 2 for place in range(len(layer.nodes)))
            boxes.append([QRectF(left, top, shrink * width, height) for top in tops])
            left += shrink * width + gap
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        look, boxes = colours(), self._boxes()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for depth, layer in enumerate(self.network.layers):
                for link in sorted(layer.links, key=lambda link: link.activation):
                    start, end, level = (
                        boxes[depth - 1][link.start],
                        boxes[depth][link.end],
                        min(link.activation, 1),
                    )
                    colour = look.muted if link.colour is None else series_colour(link.colour)
                    painter.setPen(pen(faded(colour, 0.14 + 0.8 * level), 0.8 + 2 * level))
                    painter.drawLine(
                        QPointF(start.right(), start.center().y()), QPointF(end.left(), end.center().y())
                    )
            for layer, places in zip(self.network.layers, boxes, strict=True):
                for node, box in zip(layer.nodes, places, strict=True):
                    self._paint_node(painter, node, box)
                if places:
                    painter.setFont(self.font())
                    painter.setPen(QColor(look.muted))
                    painter.drawText(
                        QRectF(places[0].center().x() - 80, 2, 160, 22),
                        Qt.AlignmentFlag.AlignCenter,
                        layer.title,
                    )
            painter.drawText(QPointF(30, self.height() - 6), self.network.note)

    def _paint_node(self, painter: QPainter, node: Node, box: QRectF) -> None:
        look = colours()
        colour = QColor(look.muted) if node.colour is None else series_colour(node.colour)
        painter.setPen(pen(colour))
        painter.setBrush(faded(colour, 0.45 * min(max(node.activation, 0), 1)))
        painter.drawRoundedRect(box, 4, 4)
        font = self.font()
        font.setPixelSize(max(min(self.fontInfo().pixelSize(), int(box.height() - 3)), 1))
        painter.setFont(font)
        painter.setPen(QColor(look.text))
        inner, metrics, middle = (
            box.adjusted(5, -4, -5, 4),
            painter.fontMetrics(),
            Qt.AlignmentFlag.AlignVCenter,
        )
        value = metrics.elidedText(
            node.value, Qt.TextElideMode.ElideRight, int(inner.width() * (0.6 if node.name else 1))
        )
        room = int(inner.width()) - metrics.horizontalAdvance(value) - 4
        painter.drawText(inner, middle, metrics.elidedText(node.name, Qt.TextElideMode.ElideMiddle, room))
        painter.drawText(
            inner,
            middle | (Qt.AlignmentFlag.AlignRight if node.name else Qt.AlignmentFlag.AlignHCenter),
            value,
        )
