from dataclasses import replace

import numpy as np
import pytest

from fuzzystudio.engine.control.driving import STEP, drive, fixed_drive, shift_points, sport_factors
from fuzzystudio.engine.control.gear_shift import sport_factor_system

SYSTEM = sport_factor_system()


def test_the_known_answers():
    assert len(SYSTEM.rules) == 7
    np.testing.assert_array_equal(
        SYSTEM.evaluate([[0] * 4, [1] * 4, [0.25, 0.5, 0, 0.5]])[:, 0], [0, 1, np.nan]
    )
    assert sport_factors(SYSTEM, np.ones((12, 3)))[0][-1] == pytest.approx(0.460, abs=5e-4)
    assert (shift_points(0), shift_points(1)) == ((1000, 2200), (2500, 5500))


def test_the_factor_stays_where_no_rule_fires():
    factors, silent = sport_factors(
        replace(SYSTEM, rules=SYSTEM.rules[2:3]), np.array([[1, 0, 0], [0, 0, 0]])
    )
    assert factors.tolist() == pytest.approx([0.05, 0.05]) and silent.tolist() == [False, True]


def test_a_sporty_driver_gets_higher_shift_points_and_fewer_shifts():
    calm, sporty, changing = (drive(SYSTEM, style) for style in ("calm", "sporty", "changing"))
    assert calm.factor.max() < 0.35 < 0.7 < sporty.factor.mean()
    assert calm.rpm.max() < 3400 and sporty.rpm.max() > 5000
    assert changing.factor.max() > 0.9 and changing.factor[-1] < 0.35
    assert sporty.shifts < fixed_drive("sporty", 0.0).shifts
    assert STEP * np.diff(np.flatnonzero(np.diff(sporty.gear))).min() >= 1
