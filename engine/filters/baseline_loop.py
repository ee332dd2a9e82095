"""The predictors that the ENFF is compared with, step by step."""

import math
from typing import Any

ORACLE, KALMAN, RLS, NLMS, PERSISTENCE = range(5)
FIXED_PARAMETER = 0.9
RLS_FORGETTING, RLS_LARGEST_VARIANCE = 0.96, 1e6
NLMS_RATE, NLMS_DAMPING = 0.2, 10


def _kalman(state: Any, sample: float, parameter: float, process_noise: float, sensor_noise: float) -> float:
    """`state` is the estimate and its variance. Gives the prediction that was made before the sample."""
    prediction, variance = parameter * state[0], parameter * parameter * state[1] + process_noise
    gain = variance / (variance + sensor_noise)
    state[0], state[1] = prediction + gain * (sample - prediction), (1 - gain) * variance
    return prediction


def run(states: Any, rows: Any, predictions: Any) -> None:
    """A row holds the sample, a, q, the sample's own r and the usual r.

    `states` has two numbers for each method: its estimate, of the signal or of a, and that estimate's variance.
    """
    rls, nlms, last = states[RLS], states[NLMS], states[PERSISTENCE]
    for k in range(len(rows)):
        sample, before = rows[k, 0], last[0]
        predictions[k, ORACLE] = _kalman(states[ORACLE], sample, rows[k, 1], rows[k, 2], rows[k, 3])
        predictions[k, KALMAN] = _kalman(states[KALMAN], sample, FIXED_PARAMETER, rows[k, 2], rows[k, 4])
        predictions[k, RLS], predictions[k, NLMS] = rls[0] * before, nlms[0] * before
        predictions[k, PERSISTENCE] = before
        if not math.isnan(sample + before):
            rls[1] = min(rls[1] / (RLS_FORGETTING + rls[1] * before * before), RLS_LARGEST_VARIANCE)
            rls[0] += rls[1] * before * (sample - rls[0] * before)
            nlms[0] += NLMS_RATE * before * (sample - nlms[0] * before) / (NLMS_DAMPING + before * before)
        if not math.isnan(sample):
            last[0] = sample
