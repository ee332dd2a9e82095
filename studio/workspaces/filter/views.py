"""A run's plots, linked by one stretch of samples and one cursor, and its figures."""

import statistics
from typing import Any

import numpy as np
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QTabWidget, QWidget

from ....engine.filters.enff import VIEWS
from ....engine.filters.layers import layers_of
from ....engine.filters.session import FilterSession
from ....engine.filters.trace import TRACED_SAMPLES, Stretch, Trace
from ....engine.sentences import number
from ....widgets.controls import Choice, boxed, column, label, row, tooltip
from ....widgets.level_plots import DecisionMap, SharesPlot
from ....widgets.network_view import NetworkView
from ....widgets.series_plot import SeriesPlot
from .curves import PLOTS, is_enff, scores_of

FIRST_SPAN, LEAST_SPAN = 600, 20


class RunViews(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.plots: dict[str, Any] = {name: make() for name, (make, _) in PLOTS.items()}
        self.decision, self.shares, self.layers = DecisionMap(), SharesPlot(), NetworkView()
        self.channel = Choice("Channel", characters=14)
        self.hint = label("Wheel to zoom, drag to look back ", "muted")
        self.trace: Trace | None = None
        self._length: int | None = None
        # How many samples the plots show, and the one after their last; None follows the run.
        self._span: int | None = None
        self._end: int | None = None
        signal, parameters, error, functional, levels, polar, entropy = self.plots.values()
        self._tabs = {
            "Signals": column((signal, 1), (parameters, 1), (row((error, 1), (functional, 1)), 1), spacing=0),
            "Decision": column((row((self.decision, 1), (self.shares, 1)), 3), (levels, 2), spacing=0),
            "Layers": column(self.layers),
            "Polar": row((polar, 1), (entropy, 1)),
        }
        for title, layout in self._tabs.items():
            self.addTab(boxed(layout), title)
        self.setCornerWidget(boxed(row(self.hint, self.channel)))
        self.currentChanged.connect(self.draw)
        self.channel.chosen.connect(self.draw)
        self._linked = [plot for plot in self.plots.values() if isinstance(plot, SeriesPlot)]
        for plot in self._linked:
            plot.pointed.connect(self._point)
            plot.zoomed.connect(self._zoom)
            plot.panned.connect(self._pan)

    @property
    def span(self) -> int:
        return self._span or min(self._length or FIRST_SPAN, TRACED_SAMPLES)

    def show_trace(self, trace: Trace, length: int | None) -> None:
        """`length` is that of the whole run, if it has an end."""
        if trace is not self.trace:
            self.trace, self._length, self._span, self._end = trace, length, None, None
            self.channel.offer(enumerate(trace.channels))
            self.channel.setVisible(len(trace.channels) > 1)
            for title in ("Decision", "Layers"):
                self.setTabVisible(list(self._tabs).index(title), "ds" in trace.names)
        self.draw()

    def draw(self) -> None:
        if (trace := self.trace) is None:
            return
        skipped = (
            0 if self._end is None else min(trace.tally.samples - self._end, max(len(trace) - self.span, 0))
        )
        stretch = trace.last(self.span, self.channel.value, skipped)
        self.hint.setText(
            "Looking back; drag left to catch up " if skipped else "Wheel to zoom, drag to look back "
        )
        page = self.currentWidget()
        for name, plot in self.plots.items():
            if plot.parentWidget() is page:
                PLOTS[name][1](plot, stretch, self.span)
        if self.decision.parentWidget() is page:
            self.decision.set_trail(stretch.series["current"], stretch.series["previous"])
            self.shares.set_counts(trace.tally.level_counts[self.channel.value])
        if self.layers.parentWidget() is page:
            self.layers.set_network(layers_of(stretch))

    def _point(self, step: int | None) -> None:
        for plot in self._linked:
            plot.set_cursor(step)

    def _zoom(self, factor: float) -> None:
        self._span = min(max(round(self.span * factor), LEAST_SPAN), TRACED_SAMPLES)
        self.draw()

    def _pan(self, samples: int) -> None:
        if self.trace:
            newest = self.trace.tally.samples
            end = max((self._end or newest) + samples, newest - len(self.trace) + self.span)
            self._end = end if end < newest else None
            self.draw()


def duration(seconds: float) -> str:
    scale, unit = (1e6, "µs") if seconds < 1e-3 else (1e3, "ms") if seconds < 1 else (1, "s")
    return f"{number(seconds * scale, 2 if seconds * scale < 10 else 3)} {unit}"


class Figures(QWidget):
    """The run's headline numbers, each over its name."""

    _TIPS = {  # noqa: RUF012
        "error": "The mean squared error of predictions made before each sample is read. "
        "A simulated outlier is filtered, but not scored.",
        "ratio": "The oracle is a Kalman filter that is told the plant. Persistence repeats the last sample.",
        "step": "The computing time of one sample, against the period.",
        "missed": "Samples that took longer than the period to compute.",
        "last": "For the ENFF, the median number of samples that â takes to come within 0.15 of a after a jump.",
    }

    def __init__(self) -> None:
        super().__init__()
        self.values = {name: label(style="figure") for name in self._TIPS}
        self.captions = {name: label(style="muted") for name in self._TIPS}
        grid = QGridLayout(self)
        grid.setContentsMargins(4, 0, 4, 0)
        grid.setVerticalSpacing(0)
        for place, (name, tip) in enumerate(self._TIPS.items()):
            for line, part in enumerate((self.values[name], self.captions[name])):
                # Changing text must not lay the window out again.
                part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                part.setToolTip(tooltip(tip))
                grid.addWidget(part, line, place)
            grid.setColumnStretch(place, 1)

    def show_trace(self, trace: Trace, channel: int, session: FilterSession) -> None:
        stretch, tally = trace.last(1, channel), trace.tally
        scores = {name: float(values[-1]) for name, values in scores_of(stretch).items()}
        own, rival = next(iter(scores.values())), "oracle" if "oracle" in scores else "persistence"
        ratio = own / scores[rival] if scores[rival] > 0 else np.nan
        shown = {
            "error": (_figure(own), "prediction error J"),
            "ratio": (
                "–" if np.isnan(ratio) else f"{ratio:.3f} ×",
                f"the error of {'the oracle' if rival == 'oracle' else rival}",
            ),
            "step": (duration(tally.step_seconds), f"a step, of {duration(session.period)}"),
            "missed": (f"{tally.missed_deadlines:,}", "missed deadlines"),
            "last": _last_figure(stretch, tally.convergences[channel]),
        }
        for name, (value, caption) in shown.items():
            self.values[name].setText(value)
            self.captions[name].setText(caption)


def _figure(value: float) -> str:
    return "–" if np.isnan(value) else number(value, 4 if value >= 1000 else 3)


def _last_figure(stretch: Stretch, convergences: tuple[int, ...]) -> tuple[str, str]:
    if not is_enff(stretch):
        residual = next(values for name, values in stretch.series.items() if name.startswith("fit residual"))
        return _figure(residual[-1]), "fit residual (no score)"
    if "true a" not in stretch.series:
        return VIEWS[int(stretch.series["follows"][-1])], "signal followed"
    return f"{statistics.median(convergences):.0f}" if convergences else "–", "samples to converge"
