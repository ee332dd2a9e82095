"""The cart and its pole, played back in real time."""

import math

import numpy as np
from PySide6.QtCore import QElapsedTimer, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider, QWidget

from ..engine.arrays import Floats
from ..engine.control.plants import FALL_ANGLE, MAX_FORCE, POLE_HALF_LENGTH, TRACK_END
from .controls import column, icon, row, tool
from .plot import pen
from .theme import colours, faded, series_colour

FRAME_MS = 33
# What the stage shows, in metres.
LEAST_WIDTH, HEIGHT = 2.6, 1.3
CART_WIDTH, CART_HEIGHT, WHEEL = 0.46, 0.17, 0.045


class _Stage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.angle = self.position = self.force = 0.0
        self.caption, self.has_fallen, self.track_ends = "", False, False
        self.setMinimumSize(160, 90)
        self.setAccessibleName("The cart and its pole")

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, look = QPainter(self), colours()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        line = self.fontMetrics().height()
        scale = max(min(self.width() / LEAST_WIDTH, (self.height() - 2 * line - 6) / HEIGHT), 20)
        ground, reach = self.height() - line - 6, self.width() / scale / 2
        # The view follows the cart once that nears an edge.
        middle = self.position - min(max(self.position, 0.9 - reach), reach - 0.9)

        def at(x: float, y: float) -> QPointF:
            return QPointF(self.width() / 2 + (x - middle) * scale, ground - y * scale)

        painter.setPen(QColor(look.error if self.has_fallen else look.muted))
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft, self.caption)
        painter.setPen(pen(look.muted))
        painter.drawLine(at(middle - reach, 0), at(middle + reach, 0))
        for metre in range(
            math.ceil(middle - reach + 20 / scale), math.floor(middle + reach - 20 / scale) + 1
        ):
            painter.drawLine(at(metre, 0), at(metre, 0) + QPointF(0, 4))
            painter.drawText(
                QRectF(at(metre, 0).x() - 30, ground + 4, 60, line),
                Qt.AlignmentFlag.AlignCenter,
                f"{metre} m",
            )
        for side in (-1, 1) if self.track_ends else ():
            end = side * (TRACK_END + CART_WIDTH / 2)
            painter.fillRect(QRectF(at(end, 0.25), at(end + side * 0.05, 0)).normalized(), QColor(look.muted))

        x, deck = self.position, WHEEL + CART_HEIGHT

        def tip(degrees: float) -> QPointF:
            lean, length = math.radians(degrees), 2 * POLE_HALF_LENGTH
            return at(x + length * math.sin(lean), deck + length * math.cos(lean))

        painter.setPen(pen(faded(look.muted, 0.5), 1, dashed=True))
        for limit in (-FALL_ANGLE, FALL_ANGLE):
            painter.drawLine(at(x, deck), tip(limit))
        pole = QColor(look.error) if self.has_fallen else series_colour(1)
        painter.setPen(QPen(pole, max(0.05 * scale, 3), c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(at(x, deck), tip(self.angle))
        # The force is a bar that pushes on the side of the cart.
        side, length = -math.copysign(1, self.force), 0.6 * min(abs(self.force) / MAX_FORCE, 1)
        near = x + side * (CART_WIDTH / 2 + 0.02)
        painter.fillRect(
            QRectF(at(near, deck - 0.06), at(near + side * length, deck - 0.11)).normalized(),
            series_colour(2),
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(series_colour(0))
        painter.drawRoundedRect(QRectF(at(x - CART_WIDTH / 2, deck), at(x + CART_WIDTH / 2, WHEEL)), 3, 3)
        painter.setBrush(QColor(look.text))
        for axle in (x - 0.14, x + 0.14):
            painter.drawEllipse(at(axle, WHEEL), WHEEL * scale, WHEEL * scale)
        painter.end()


class CartPoleView(QWidget):
    # The step in view.
    moved = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.stage = _Stage()
        self.play_button = tool(
            "play", "Play or pause", lambda: self.pause() if self.is_playing else self.play()
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Time")
        self.slider.valueChanged.connect(self._show_step)
        self.slider.actionTriggered.connect(self.pause)
        self._states, self._forces = np.zeros((1, 4)), np.zeros(1)
        self._step, self._failed, self._played_from = 1.0, False, 0
        self._clock, self._frames = QElapsedTimer(), QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._advance)
        self.setLayout(column((self.stage, 1), row(self.play_button, (self.slider, 1)), spacing=0))

    @property
    def is_playing(self) -> bool:
        return self._frames.isActive()

    def show_run(self, states: Floats, forces: Floats, step: float, failed: bool, track_ends: bool) -> None:
        """Take another run, at the same moment as the one before."""
        self._states, self._forces, self._step, self._failed = states, forces, step, failed
        self.stage.track_ends = track_ends
        self.slider.setMaximum(len(states) - 1)
        self._show_step()

    def play(self, from_start: bool = False) -> None:
        if from_start or self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._played_from = self.slider.value()
        self._clock.start()
        self._frames.start()
        self.play_button.setIcon(icon("pause"))

    def pause(self) -> None:
        self._frames.stop()
        self.play_button.setIcon(icon("play"))

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()

    def _advance(self) -> None:
        step = self._played_from + self._clock.elapsed() / 1000 / self._step
        self.slider.setValue(int(min(step, self.slider.maximum())))
        if step >= self.slider.maximum():
            self.pause()

    def _show_step(self) -> None:
        stage, step = self.stage, min(self.slider.value(), len(self._states) - 1)
        stage.angle, _, position, _ = self._states[step].tolist()
        stage.position = min(max(position, -1e6), 1e6)
        stage.force = float(self._forces[min(step, len(self._forces) - 1)])
        stage.has_fallen = self._failed and step == len(self._states) - 1
        stage.caption = f"{step * self._step:.2f} s    {stage.angle:+z.1f}°    {stage.force:+z.1f} N"
        stage.update()
        self.moved.emit(step)
