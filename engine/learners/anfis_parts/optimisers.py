"""Three ways to tune a network. Each is a generator of epochs, of which the first is the untuned network."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .consequents import EXACT, Design, Fit, Model, Ridge, best_ridge
from .premises import Premises
from .scaling import Sample

# Variable projection expects a set to move by about this share of the range. The pull back to where it began
# grows with the noise, so exact data moves the sets freely and noisy data hardly at all.
EXPECTED_MOVE = 0.1
# What a tuned parameter adds to the log error, per row. Akaike's 2 is too hopeful for a non-linear fit.
OPTIMISM = 3.0
RIDGE_EVERY = 5


@dataclass(frozen=True, eq=False)
class Epoch:
    model: Model
    ridge: Ridge
    # The mean squared error to expect on new rows, in standardised units.
    expected_error: float


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows to fit, and the ridge: `between` is None where the data chooses it."""

    sample: Sample
    between: float | None
    common: float

    def ridge_for(self, design: Design) -> Ridge:
        if self.between is not None or len(design.premises.free_rules) < 2:
            return Ridge(self.between or 0.0, self.common)
        return best_ridge(design, self.common)[0]

    def fit(self, premises: Premises, values: Floats) -> Fit:
        design = Design(premises, values, self.sample)
        return Fit(design, self.ridge_for(design))


class _Linearised:
    """The squared error near a fit, as a quadratic in the premises alone.

    The consequents follow any move, so only the part of the Jacobian outside their span counts (Kaufman).
    """

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        jacobian = fit.design.jacobian(fit.coefficients)
        absorbed = jacobian @ fit.basis.T
        self.descent = np.sum(jacobian @ fit.residuals[..., None], axis=0)[:, 0]
        self.curvature = np.sum(
            jacobian @ jacobian.transpose(0, 2, 1) - absorbed @ absorbed.transpose(0, 2, 1), axis=0
        )
        # The outputs of a classifier are one piece of evidence, not several.
        self.repeats = len(fit.residuals) if fit.design.premises.scaling.data.task == "classes" else 1
        self.pull = self.repeats * fit.error / (EXPECTED_MOVE * fit.design.premises.leeway) ** 2

    def epoch(self) -> Epoch:
        """The leave-one-out error holds the sets fixed, so it is raised for what they have learned."""
        fit, freedom = self.fit, 0.0
        if (fit.design.values != fit.design.premises.start).any():
            scale = np.sqrt(self.pull)
            gains = np.maximum(np.linalg.eigvalsh(self.curvature / np.outer(scale, scale)), 0)
            freedom = float(np.sum(gains / (1 + gains)))
        spare = max(len(fit.leverages) - fit.leverages.sum() - freedom, 1) * len(fit.residuals) / self.repeats
        return Epoch(fit.model, fit.ridge, fit.error * math.exp(min(OPTIMISM * freedom / spare, 50)))


def variable_projection(problem: Problem, premises: Premises, epochs: int) -> Iterator[Epoch]:
    """Levenberg-Marquardt steps on the premises, with the consequents solved anew at every trial."""
    fit, damping, idle = problem.fit(premises, premises.start), 1e-2, 0
    if not len(premises.start) or not epochs or fit.error < 10 * EXACT:
        yield Epoch(fit.model, fit.ridge, fit.error)
        return
    for number in range(1, epochs + 2):
        local = _Linearised(fit)
        yield local.epoch()
        if number > epochs or idle == 2:
            return
        before = _objective(fit, local.pull)
        for _ in range(8):
            trial = Fit(Design(premises, _damped_step(local, damping), problem.sample), fit.ridge)
            if _objective(trial, local.pull) < before and _covers(trial.design, fit.design):
                break
            damping *= 5
        else:
            return
        idle = idle + 1 if _objective(trial, local.pull) > 0.998 * before else 0
        fit, damping = trial, max(damping / 5, 1e-9)
        if problem.between is None and (number % RIDGE_EVERY == 0 or idle == 1):
            fit = Fit(fit.design, problem.ridge_for(fit.design))


def _objective(fit: Fit, pull: Floats) -> float:
    return fit.loss + float(pull @ (fit.design.values - fit.design.premises.start) ** 2)


def _covers(design: Design, earlier: Design) -> bool:
    return bool((design.firing.covered >= earlier.firing.covered).all())


def _damped_step(local: _Linearised, damping: float) -> Floats:
    premises, values = local.fit.design.premises, local.fit.design.values
    stiffness = premises.leeway**-2
    typical = max(float(np.mean(np.diagonal(local.curvature) / stiffness)), 0)
    curvature = local.curvature + np.diag(local.pull + damping * typical * stiffness)
    descent = local.descent - local.pull * (values - premises.start)
    proposed = values + np.linalg.solve(curvature, descent)
    allowed = premises.moved(values, proposed)
    # Parameters that met a limit stay there, and the others make up for them.
    free = np.abs(allowed - proposed) < 1e-12
    if free.all() or not free.any():
        return allowed
    rest = descent[free] - curvature[np.ix_(free, ~free)] @ (allowed - values)[~free]
    allowed[free] = values[free] + np.linalg.solve(curvature[np.ix_(free, free)], rest)
    return premises.moved(values, allowed)


class StepSize:
    """Jang's rule: a tenth longer after four falls in error, a tenth shorter after two ups and downs."""

    def __init__(self, length: float) -> None:
        self.length = length
        self._errors: list[float] = []

    def record(self, error: float) -> None:
        self._errors = [*self._errors[-4:], error]
        changes = np.sign(np.diff(self._errors)).tolist()
        if changes == [-1, -1, -1, -1]:
            self.length *= 1.1
        elif changes == [1, -1, 1, -1]:
            self.length *= 0.9

    def along(self, direction: Floats) -> Floats:
        size = float(np.linalg.norm(direction))
        return direction * (self.length / size if size > 1e-12 else 0.0)


def hybrid(problem: Problem, premises: Premises, epochs: int, step_size: float) -> Iterator[Epoch]:
    """Least squares for the consequents, then one step of fixed length down the premises' gradient."""
    fit, step = problem.fit(premises, premises.start), StepSize(step_size)
    for number in range(1, epochs + 2):
        local = _Linearised(fit)
        yield local.epoch()
        if number > epochs or not len(premises.start):
            return
        step.record(float(np.sum(fit.residuals**2)))
        design = _stepped(fit.design, step.along(local.descent), step)
        fit = Fit(design, fit.ridge if number % (4 * RIDGE_EVERY) else problem.ridge_for(design))


def gradient_descent(problem: Problem, premises: Premises, epochs: int, step_size: float) -> Iterator[Epoch]:
    """Steps down the gradient of all parameters at once, from the one equation that fits all rows best."""
    design, step = Design(premises, premises.start, problem.sample), StepSize(step_size)
    ridge = Ridge(problem.between or 0.0, problem.common)
    coefficients = Fit(design, Ridge(1e4 * len(problem.sample), problem.common)).coefficients
    for _ in range(epochs + 1):
        residuals = design.targets - coefficients @ design.columns
        error = float(np.mean(residuals**2))
        yield Epoch(Model(premises, design.values, coefficients), ridge, error)
        step.record(error)
        by_premise = np.einsum("opr,or->p", design.jacobian(coefficients), residuals)
        by_coefficient = residuals @ design.columns.T - coefficients @ design.penalty(ridge)
        move = step.along(np.concatenate([by_premise, by_coefficient.ravel()]))
        coefficients = coefficients + move[len(by_premise) :].reshape(coefficients.shape)
        design = _stepped(design, move[: len(by_premise)], step)


def _stepped(design: Design, move: Floats, step: StepSize) -> Design:
    """The design after a move of the premises. One that leaves a row without a rule is not made."""
    premises = design.premises
    trial = Design(premises, premises.moved(design.values, design.values + move), design.sample)
    if _covers(trial, design):
        return trial
    step.length /= 2
    return design
