"""What each plot of a run shows."""

from collections.abc import Callable

import numpy as np

from ....engine.filters.eann import running_entropy
from ....engine.filters.knowledge import LEVELS
from ....engine.filters.trace import Stretch
from ....engine.sentences import number
from ....widgets.polar_plot import PolarPlot
from ....widgets.series_plot import Curve, SeriesPlot, limits_of

ESTIMATE, PREDICTION = 0, 1
RIVAL_COLOURS: dict[str, int | str] = {
    "oracle": "text", "fixed Kalman": 3, "RLS": 2, "NLMS": 7, "persistence": "muted",
    "sliding": 0, "average": 2, "exponential": 3,
}  # fmt: skip


def is_enff(stretch: Stretch) -> bool:
    return "ds" in stretch.series


def _named(stretch: Stretch, prefix: str) -> dict[str, np.ndarray]:
    return {
        name.removeprefix(prefix): values
        for name, values in stretch.series.items()
        if name.startswith(prefix)
    }


def scores_of(stretch: Stretch) -> dict[str, np.ndarray]:
    """J(k) of the filter, and then of its rivals."""
    return ({"ENFF": stretch.series["J"]} if is_enff(stretch) else {}) | _named(stretch, "J ")


def _signals(stretch: Stretch) -> list[Curve]:
    series = stretch.series
    return [
        Curve("y", series["y"], "muted"),
        Curve("prediction", series["prediction"], PREDICTION),
        Curve("estimate ŷ(k)" if is_enff(stretch) else "fit", series["estimate"], ESTIMATE),
    ]


def show_signal(plot: SeriesPlot, stretch: Stretch, span: int) -> None:
    own = _signals(stretch)
    rivals = [
        Curve(f"{form} prediction", v, RIVAL_COLOURS[form])
        for form, v in _named(stretch, "prediction ").items()
        if form != "sliding"
    ]
    plot.set_curves(stretch.steps, rivals + own, span, limits_of([curve.values for curve in own[::2]]))


def show_parameters(plot: SeriesPlot, stretch: Stretch, span: int) -> None:
    truths = [Curve(f"true {name}", values, "text") for name, values in _named(stretch, "true ").items()]
    plot.name_axes("sample k", "parameter a" if is_enff(stretch) else "weights")
    plot.set_candidates(stretch.candidates)
    if is_enff(stretch):
        plot.set_curves(
            stretch.steps, [*truths, Curve("â", stretch.series["a"], PREDICTION, True)], span, (-1, 1)
        )
    else:
        weights = [Curve(name, v, i, True) for i, (name, v) in enumerate(_named(stretch, "weight ").items())]
        settled = [curve.values[~np.isnan(stretch.series["prediction"])] for curve in truths + weights]
        plot.set_curves(stretch.steps, truths + weights, span, limits_of(settled))


def show_error(plot: SeriesPlot, stretch: Stretch, span: int) -> None:
    series = stretch.series
    curves = [
        Curve("prediction error", series["y"] - series["prediction"], PREDICTION),
        Curve("fit residual (no score)", series["y"] - series["estimate"], ESTIMATE),
    ]
    plot.set_curves(stretch.steps, curves, span)


def show_functional(plot: SeriesPlot, stretch: Stretch, span: int) -> None:
    curves = [
        Curve(
            name,
            values,
            RIVAL_COLOURS.get(name, 5) if i else PREDICTION,
            not i,
            "" if np.isnan(values[-1]) else number(values[-1], 3),
        )
        for i, (name, values) in enumerate(scores_of(stretch).items())
    ]
    # The mean of the first few errors is wild, and must not set the scale.
    settled = stretch.steps >= stretch.steps[-1] / 8
    plot.set_curves(
        stretch.steps, curves, span, (0, limits_of([curve.values[settled] for curve in curves])[1])
    )


def show_levels(plot: SeriesPlot, stretch: Stretch, span: int) -> None:
    levels = stretch.series["level"]
    marks = [
        Curve(name, np.where(levels == i + 1, levels, np.nan), i, dots=True) for i, name in enumerate(LEVELS)
    ]
    plot.set_curves(
        stretch.steps, [Curve("ds", stretch.series["ds"], "muted"), *marks], span, (1, len(LEVELS))
    )


def show_polar(plot: PolarPlot, stretch: Stretch, span: int) -> None:
    plot.set_curves(stretch.steps, _signals(stretch), span)


def show_entropy(plot: PolarPlot, stretch: Stretch, span: int) -> None:
    limits = limits_of([stretch.series["y"]])
    curves = [Curve(c.name, running_entropy(c.values, limits), c.colour) for c in _signals(stretch)]
    plot.set_curves(stretch.steps, curves, span)


# Each plot by its name: how to make it, and how to fill it.
PLOTS: dict[str, tuple[Callable[[], SeriesPlot | PolarPlot], Callable[..., None]]] = {
    "signal": (lambda: SeriesPlot("signal"), show_signal),
    "parameters": (lambda: SeriesPlot("parameter a"), show_parameters),
    "error": (lambda: SeriesPlot("error e(k)"), show_error),
    "functional": (lambda: SeriesPlot("J(k)"), show_functional),
    "levels": (lambda: SeriesPlot("ds and its level"), show_levels),
    "polar": (lambda: PolarPlot("signal"), show_polar),
    "entropy": (lambda: PolarPlot("running entropy, bits"), show_entropy),
}
