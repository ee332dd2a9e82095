"""A pool of sources: where the true values fell for one source, and the pooled forecasts."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from ..engine.arrays import Floats
from ..engine.pooling import SHARES, Pool
from .figure import Numbers
from .plot import Plot, pen, shortened
from .theme import colours, faded, series_colour

INTERVALS = ("< 5%", "5–50%", "50–95%", "> 95%")
# Of more quantities, the latest are drawn.
MOST_DRAWN = 1_000
# So many quantities are named on their axis, and up to so many stand apart.
MOST_NAMED, MOST_APART = 5, 50


class IntervalPlot(Plot):
    """The share of the true values in each interval between a source's quantiles, beside the share it claims."""

    def __init__(self) -> None:
        super().__init__("interval between the quantiles", "true values (%)")
        self.shares: Floats = np.zeros(len(INTERVALS))
        self._source = ""
        self.name_ticks("bottom", INTERVALS)

    def show_counts(self, source: str, counts: Floats) -> None:
        self._source, self.shares = source, 100 * counts / max(counts.sum(), 1)
        self.view.setRange(xRange=(-0.5, 3.5), yRange=(0, 1.08 * max(self.shares.max(), 50)), padding=0)
        self.restyle()
        self.repaint_soon()

    def restyle(self) -> None:
        self.set_key([(series_colour(2), "■", self._source), (colours().text, "━", "if calibrated")])

    def paint_over(self, painter: QPainter) -> None:
        painter.setPen(pen(colours().text, 2))
        for place, (share, claimed) in enumerate(zip(self.shares, 100 * SHARES, strict=True)):
            bar = QRectF(self.pixel(place - 0.3, share), self.pixel(place + 0.3, 0))
            painter.fillRect(bar, series_colour(2, 0.8))
            painter.drawLine(self.pixel(place - 0.4, claimed), self.pixel(place + 0.4, claimed))

    def numbers(self) -> Numbers:
        rows = zip(INTERVALS, self.shares.tolist(), (100 * SHARES).round(6).tolist(), strict=True)
        return ("interval", f"{self._source} (%)", "if calibrated (%)"), list(rows)


class PooledPlot(Plot):
    """Each quantity's pooled forecast, the mixture's interval from 5% to 95%, and the true value."""

    def __init__(self) -> None:
        super().__init__("quantity")
        self.pool: Pool | None = None

    def show_pool(self, pool: Pool, truth: str) -> None:
        self.pool, names = pool, pool.panel.quantities
        first = max(len(names) - MOST_DRAWN, 0)
        named = range(first, len(names), 1 + (len(names) - first - 1) // MOST_NAMED)
        self.chart.getAxis("bottom").setTicks([[(place, shortened(names[place], 11)) for place in named]])
        self.name_axes("quantity", truth)
        values = np.r_[pool.panel.truths[first:], pool.quantiles[first:].ravel()]
        self.view.setRange(xRange=(first - 0.5, len(names) - 0.5), padding=0)
        if np.isfinite(values).any():
            self.view.setRange(yRange=(np.nanmin(values), np.nanmax(values)), padding=0.05)
        self.restyle()
        self.repaint_soon()

    def restyle(self) -> None:
        self.set_key(
            [
                (series_colour(0), "━", "by the final weights"),
                (series_colour(0).lighter(150), "■", "5% to 95%"),
                (colours().text, "●", "true value"),
            ]
        )

    def paint_over(self, painter: QPainter) -> None:
        if (pool := self.pool) is None:
            return
        places = np.arange(len(pool.forecasts))[-MOST_DRAWN:]
        half = 0.3 if len(places) <= MOST_APART else 0.5
        # Bars that touch must not show seams.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(series_colour(0), 2))
        for place in places[np.isfinite(pool.forecasts[places])].tolist():
            (low, _, high), forecast = pool.quantiles[place], float(pool.forecasts[place])
            bar = QRectF(self.pixel(place - half, high), self.pixel(place + half, low))
            painter.fillRect(bar, series_colour(0, 0.25))
            painter.drawLine(self.pixel(place - half, forecast), self.pixel(place + half, forecast))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        known = places[np.isfinite(pool.panel.truths[places])]
        dot = pen(faded(colours().text, 0.85), 7 if half < 0.5 else 3)
        dot.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(dot)
        points = zip(*self.to_pixels(known, pool.panel.truths[known]), strict=True)
        painter.drawPoints(QPolygonF([QPointF(x, y) for x, y in points]))

    def numbers(self) -> Numbers:
        header = ("quantity", "true value", "pooled forecast", "5%", "50%", "95%")
        if (pool := self.pool) is None:
            return header, []
        columns = (column.tolist() for column in (pool.panel.truths, pool.forecasts, *pool.quantiles.T))
        return header, list(zip(pool.panel.quantities, *columns, strict=True))
