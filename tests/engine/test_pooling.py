from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2

from fuzzystudio.engine.errors import UserError
from fuzzystudio.engine.pooling import Panel, calibration, information, pool

CLAIMED = np.array([0.05, 0.45, 0.45, 0.05])


def random_panel(seed, quantities=30):
    """Three sources of fair width, and one far too narrow."""
    random = np.random.default_rng(seed)
    truths = random.normal(size=quantities)
    medians = truths[:, None, None] + random.normal(size=(quantities, 4, 1))
    quantiles = medians + np.outer([1.5, 1.7, 2.1, 0.1], [-1, 0, 1])
    return Panel(tuple("ABCD"), tuple(map(str, range(quantities))), quantiles, truths)


def overshot(values):
    return values.min() - 0.1 * np.ptp(values), values.max() + 0.1 * np.ptp(values)


def test_known_calibrations():
    assert calibration(np.array([1, 4, 4, 1])) == pytest.approx(0.8283, abs=5e-5)
    assert calibration(np.array([5, 0, 0, 5])) == pytest.approx(5.5e-10, rel=0.01)


def test_known_information():
    assert information(np.array([[[40.0, 50, 60]]]), np.zeros(1), np.full(1, 100)) == pytest.approx(
        1.1457, abs=5e-5
    )


@pytest.mark.parametrize("seed", range(5))
def test_scores_weights_and_the_mixture_agree_with_plain_loops(seed):
    panel = random_panel(seed)
    result, products = pool(panel), []
    for source in range(4):
        counts, gains = np.zeros(4), []
        for answers, truth in zip(panel.quantiles, panel.truths, strict=True):
            counts[np.searchsorted(answers[source], truth)] += 1
            low, high = overshot(np.append(answers, truth))
            gains.append(CLAIMED @ np.log(CLAIMED * (high - low) / np.diff([low, *answers[source], high])))
        surprise = sum(n * np.log(n / 30 / p) for n, p in zip(counts, CLAIMED, strict=True) if n)
        calibrated = chi2.sf(2 * surprise, 3)
        assert result.scores.calibration[source] == pytest.approx(calibrated)
        assert result.scores.information[source] == pytest.approx(np.mean(gains))
        products.append(calibrated * np.mean(gains) * (calibrated >= 0.05))
    assert result.weights == pytest.approx(np.array(products) / sum(products))
    assert "D" in result.eliminated
    assert result.forecasts == pytest.approx(panel.quantiles[..., 1] @ result.weights)
    for answers, pooled in zip(panel.quantiles, result.quantiles, strict=True):
        low, high = overshot(answers)
        reached = [np.interp(pooled, [low, *own, high], [0, 0.05, 0.5, 0.95, 1]) for own in answers]
        assert result.weights @ reached == pytest.approx([0.05, 0.5, 0.95])


def test_with_every_source_eliminated_no_forecast_is_invented():
    result = pool(random_panel(0), threshold=1)
    assert result.eliminated == list("ABCD")
    assert np.isnan(result.forecasts).all() and np.isnan(result.quantiles).all()


@pytest.mark.parametrize("reading", ["returns", "prices"])
@pytest.mark.parametrize("known", [1, 12, 29])
def test_no_pooled_forecast_on_the_return_curve_can_see_the_future(reading, known):
    panel = random_panel(1)
    panel = replace(panel, quantiles=panel.quantiles + 100, truths=panel.truths + 100)
    later = np.arange(30) >= known
    quantiles = np.where((np.arange(30) > known)[:, None, None], 2 * panel.quantiles, panel.quantiles)
    changed = replace(panel, quantiles=quantiles, truths=np.where(later, 500, panel.truths))
    real, other = pool(panel), pool(changed)
    assert not np.array_equal(real.weights, other.weights)
    # The first price has no return.
    made = known + (reading == "returns")
    for one, another in zip(real.investments(reading), other.investments(reading), strict=True):
        assert np.array_equal(one.signals[:made], another.signals[:made], equal_nan=True)


def test_a_source_that_gives_no_answer_leaves_its_weight_to_the_others():
    panel = random_panel(2)
    quantiles = panel.quantiles.copy()
    quantiles[-1, 1:] = np.nan
    result = pool(replace(panel, quantiles=quantiles), threshold=0)
    assert result.quantiles[-1] == pytest.approx(panel.quantiles[-1, 0])
    assert result.forecasts[-1] == panel.quantiles[-1, 0, 1]


def test_nonsense_is_refused():
    with pytest.raises(UserError, match="between 0 and 1"):
        pool(random_panel(0), threshold=5)
    with pytest.raises(UserError, match="no source can be scored"):
        replace(random_panel(0), truths=np.full(30, np.nan))
