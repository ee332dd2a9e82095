"""One channel of the ENFF: a core each on the raw, the centred and the differenced signal.

The core alone fits only signals that stay about zero. With three, the channel follows whichever has lately
predicted best, and so copes with offsets and drift.
"""

import math
from typing import Any

from .core_loop import predict, update
from .program import record_type

RAW, CENTRED, DIFFERENCED = range(3)
FORGETTING = 0.998
# The trend's variances, in units of the prediction error's: at the start, and what each step adds.
FIRST_MEAN_VARIANCE, FIRST_SLOPE_VARIANCE = 10.0, 1e-4
MEAN_WANDER, SLOPE_WANDER = 1e-4, 1e-11
LEAST_SHOWN = 0.2
RECENT_MEAN_RATE = 0.2
POWER_RATE = 0.01

# Differences are taken from `anchor`, the last sample. If that was doubted, `calm_anchor` is what was expected.
CHANNEL = record_type(
    "mean slope mean_variance covariance slope_variance anchor calm_anchor "
    "last_estimate power recent_mean recent_power functional",
    "samples scored followed after_gap",
    ("past_errors", "f8", 3),
    ("predictions", "f8", 3),
)
STEP = record_type(
    "prediction estimate a J trust process_noise sensor_noise current previous",
    "follows",
)


def run(
    channel_array: Any, cores: Any, program: Any, samples: Any, frozen: bool, steps: Any, candidates: Any
) -> None:
    """Filter the samples into `steps`. The last few also leave their centres and activations in `candidates`."""
    channel, untraced = channel_array[0], len(samples) - len(candidates)
    for k in range(len(samples)):
        step, followed = steps[k], channel["followed"]
        core = cores[plant_view(channel)]
        step["prediction"] = _predict(channel, cores)
        step["a"], step["follows"] = core["parameter"], followed
        step["estimate"] = _update(channel, cores, program, samples[k], frozen)
        step["trust"] = math.nan if math.isnan(samples[k]) else cores[followed]["trust"]
        step["process_noise"], step["sensor_noise"] = core["process_noise"], core["sensor_noise"]
        error = samples[k] - step["prediction"]
        if not math.isnan(error):
            channel["scored"] += 1
            channel["functional"] += (error * error - channel["functional"]) / channel["scored"]
        step["J"] = channel["functional"] if channel["scored"] else math.nan
        _scale_for_decision(channel, step, len(cores) > 1)
        if k >= untraced:
            for i in range(core["population"]):
                candidates[k - untraced, 0, i] = core["centres"][i]
                candidates[k - untraced, 1, i] = core["activations"][i]


def plant_view(channel: Any) -> int:
    """The core whose parameter and candidates stand for the plant's. Differences have a parameter of their own."""
    return CENTRED if channel["past_errors"][CENTRED] < channel["past_errors"][RAW] else RAW


def _baseline(channel: Any, view: int) -> float:
    """What is taken off the signal before a core sees it."""
    return 0.0 if view == RAW else channel["mean"] if view == CENTRED else channel["anchor"]


def _predict(channel: Any, cores: Any) -> float:
    for view in range(len(cores)):
        channel["predictions"][view] = _baseline(channel, view) + predict(cores[view])
    # Before its first sample a signal could be at any level, so there is nothing to predict.
    is_blind = len(cores) > 1 and channel["samples"] == 0
    return math.nan if is_blind else channel["predictions"][channel["followed"]]


def _update(channel: Any, cores: Any, program: Any, sample: float, frozen: bool) -> float:
    """Give the sample to every core, choose the one to follow next, and return the estimate."""
    is_gap, is_first = math.isnan(sample), channel["samples"] == 0
    if is_first:
        if is_gap:
            return math.nan
        channel["mean"] = channel["anchor"] = channel["calm_anchor"] = sample
        channel["mean_variance"], channel["slope_variance"] = FIRST_MEAN_VARIANCE, FIRST_SLOPE_VARIANCE
    estimate = sample
    for view in range(len(cores)):
        if view == DIFFERENCED:
            own_estimate = _update_differenced(channel, cores[view], program, sample, frozen)
        else:
            baseline = _baseline(channel, view)
            update(cores[view], program, sample - baseline, frozen)
            own_estimate = baseline + cores[view]["state"]
        if view == channel["followed"]:
            estimate = own_estimate
    if not is_gap:
        channel["samples"] += 1
    if len(cores) > 1:
        if not is_gap and not is_first:
            _choose(channel, sample)
            _fit_trend(channel, cores[CENTRED], sample - channel["predictions"][CENTRED])
        channel["mean"] += channel["slope"]
    return estimate


def _update_differenced(channel: Any, core: Any, program: Any, sample: float, frozen: bool) -> float:
    """Give the core the step to this sample, and return the estimate of the signal itself."""
    is_gap, was_gap = math.isnan(sample), channel["after_gap"]
    channel["after_gap"] = is_gap
    if is_gap or was_gap:
        # The step across a gap is no ordinary difference.
        update(core, program, math.nan, frozen)
        channel["anchor"] = channel["calm_anchor"] = channel["predictions"][DIFFERENCED] if is_gap else sample
        return channel["anchor"]
    # A signal that comes back from a doubted sample has shown that to be an outlier.
    came_back = abs(sample - channel["calm_anchor"]) < abs(sample - channel["anchor"])
    anchor = channel["calm_anchor"] if came_back else channel["anchor"]
    update(core, program, sample - anchor, frozen)
    channel["anchor"] = channel["calm_anchor"] = sample
    if core["rejections"] == 1:
        channel["calm_anchor"] = anchor + core["state"]
        return channel["calm_anchor"]
    # A sensor's noise is the part of a step that the next one takes back. The rest is the signal's own move.
    return sample + min(core["parameter"], 0.0) * core["state"]


def _fit_trend(channel: Any, core: Any, error: float) -> None:
    """Recursive least squares for the mean and its slope, from the centred core's prediction error.

    A wrong mean shows in that error by the factor 1 − a. A plain running mean would be led astray by the long
    swings of a signal whose a is near 1.
    """
    shown = max(1 - core["parameter"], LEAST_SHOWN) * core["trust"]
    variance, covariance = channel["mean_variance"], channel["covariance"]
    weight = shown / (1 + shown * shown * variance)
    channel["mean"] += weight * variance * error
    core["state"] -= weight * variance * error
    channel["slope"] += weight * covariance * error
    slope_variance = channel["slope_variance"] - weight * shown * covariance * covariance
    variance, covariance = (
        (1 - weight * shown * variance) * variance,
        (1 - weight * shown * variance) * covariance,
    )
    channel["mean_variance"] = variance + 2 * covariance + slope_variance + MEAN_WANDER
    channel["covariance"] = covariance + slope_variance
    channel["slope_variance"] = slope_variance + SLOPE_WANDER


def _choose(channel: Any, sample: float) -> None:
    past_errors = channel["past_errors"]
    for view in range(3):
        past_errors[view] = FORGETTING * past_errors[view] + abs(sample - channel["predictions"][view])
    for view in range(3):
        if past_errors[view] < past_errors[channel["followed"]]:
            channel["followed"] = view


def _scale_for_decision(channel: Any, step: Any, tracks_level: bool) -> None:
    """The last two estimates between −1 and 1: about zero, or for a signal far from it, about its level."""
    estimate = step["estimate"]
    if math.isnan(estimate):
        step["current"] = step["previous"] = math.nan
        return
    if tracks_level and channel["samples"] == 1:
        channel["recent_mean"] = channel["last_estimate"] = estimate
    rate = max(POWER_RATE, 1 / channel["samples"])
    deviation = estimate - channel["recent_mean"]
    channel["power"] += rate * (estimate * estimate - channel["power"])
    channel["recent_power"] += rate * (deviation * deviation - channel["recent_power"])
    has_level = tracks_level and 2 * channel["mean"] * channel["mean"] > channel["power"]
    origin = channel["recent_mean"] if has_level else 0.0
    size = math.sqrt(channel["recent_power"] if has_level else channel["power"])
    step["current"] = min(max((estimate - origin) / size, -1.0), 1.0) if size else 0.0
    step["previous"] = min(max((channel["last_estimate"] - origin) / size, -1.0), 1.0) if size else 0.0
    channel["recent_mean"] += RECENT_MEAN_RATE * deviation
    channel["last_estimate"] = estimate
