"""A system in a feedback loop, where each row of inputs depends on the answers to all the rows before it.

Once the compiled kernel is ready, and if it covers the system, we simply go row by row.

Otherwise one row costs `infer` almost as much as a thousand, so we never ask for one. We guess the rows of a
stretch of steps, evaluate them in one batch together with the system's slopes there, and run the process on those
tangent planes. That gives a better guess: it is Newton's method on the whole path. A step is settled once it, and
every step before it, meets the very row that was evaluated. So the result is that of going row by row, for any
system. A smooth one takes a few passes; a jumpy one settles at least one step in each.
"""

from collections.abc import Callable, Iterator
from operator import mul

import numpy as np

from ..arrays import Booleans, Floats
from ..flags import Flag
from ..inference import infer
from ..kernels.single import row_evaluator
from ..model import System

Row = list[float]
# Takes a step's number and the system's answer there, which is NaN if it has none. Gives the next row, or None if
# the process has ended. It is called again for earlier steps, and must then forget the later ones.
Advance = Callable[[int, float], Row | None]

# As shares of an input's range: how far a row may lie from its guess, and the step that measures a slope.
TOLERANCE, NUDGE = 1e-10, 1e-7
# A slope above this many output ranges per input range is a jump.
STEEPEST = 1e4
SHORTEST_STRETCH, FIRST_STRETCH, LONGEST_STRETCH = 8, 256, 2048
# A stretch that takes more passes than this is cut, and after one that takes fewer the next is longer.
PASSES = 7
_NO_ANSWER = (Flag.NO_RULE | Flag.UNDEFINED).value


def follow(
    system: System, output: int, advance: Advance, first: Row, steps: int, guess: Floats | None = None
) -> Iterator[Floats]:
    """Run the loop, and after each pass yield the rows that are settled. `guess` only saves time."""
    if evaluate := row_evaluator(system, output):
        return _row_by_row(evaluate, advance, first, steps)
    return _in_passes(system, output, advance, first, steps, guess)


def _row_by_row(
    evaluate: Callable[[Row], float], advance: Advance, first: Row, steps: int
) -> Iterator[Floats]:
    rows, row = np.empty((steps, len(first))), first
    for start in range(0, steps, FIRST_STRETCH):
        met = []
        for step in range(start, min(start + FIRST_STRETCH, steps)):
            met.append(row)
            if (row := advance(step, evaluate(row))) is None:
                break
        rows[start : start + len(met)] = met
        yield rows[: start + len(met)]
        if row is None:
            return


def _in_passes(
    system: System, output: int, advance: Advance, first: Row, steps: int, guess: Floats | None
) -> Iterator[Floats]:
    spans = np.array([variable.span for variable in system.inputs])
    # Beyond the output's range a tangent is a poor guess, unless the system itself goes there.
    low, high = system.outputs[output].range
    remembers = any(other.keep_previous for other in system.outputs)
    rows = np.empty((steps + 1, len(first)))
    guessed = 1 if guess is None else max(min(len(guess), steps), 1)
    if guess is not None and len(guess):
        rows[:guessed] = guess[:guessed]
    rows[0] = first
    stretch = max(FIRST_STRETCH, min(guessed, LONGEST_STRETCH))
    # `anchor` is the latest settled step at which no output carried a value over.
    done = stop = passes = anchor = 0
    while done < steps:
        if done == stop:
            stretch = min(2 * stretch, LONGEST_STRETCH) if 0 < passes < PASSES else stretch
            stop, passes = min(done + stretch, steps), 0
        elif passes >= PASSES:
            stretch = max(stretch // 2, SHORTEST_STRETCH)
            stop, passes = min(done + stretch, stop), PASSES // 2
        passes += 1
        rows[guessed:stop] = rows[guessed - 1]
        before = rows[anchor if remembers else done : done]
        values, slopes, carried = _tangents(system, output, before, rows[done:stop], spans)
        offsets = values - (slopes * rows[done:stop]).sum(axis=1)
        least, most = float(np.fmin.reduce(values, initial=low)), float(np.fmax.reduce(values, initial=high))
        row, met = rows[done].tolist(), []
        for step, offset, slope in zip(range(done, stop), offsets.tolist(), slopes.tolist(), strict=True):
            answer = sum(map(mul, slope, row), offset)
            if (row := advance(step, least if answer < least else most if answer > most else answer)) is None:
                break
            met.append(row)
        found = np.array(met).reshape(len(met), len(first))
        expected = rows[done + 1 : min(done + 1 + len(met), stop)]
        strays = np.abs(found[: len(expected)] - expected) > TOLERANCE * (spans + 1e-3 * np.abs(expected))
        settled = 1 + int(np.argmax(np.append(strays.any(axis=1), True)))
        rows[done + 1 : done + 1 + len(met)] = found
        guessed = max(guessed, stop, done + 1 + len(met))
        fresh = np.flatnonzero(~carried[:settled])
        anchor = done + int(fresh[-1]) if len(fresh) else anchor
        done += settled
        yield rows[:done]
        if row is None and settled > len(met):
            return


def _tangents(
    system: System, output: int, before: Floats, rows: Floats, spans: Floats
) -> tuple[Floats, Floats, Booleans]:
    """The answer in each row, its slope along each input, and whether any output took a stand-in there.

    `before` are the rows from which an output may carry its value over.
    """
    count, nudges = len(rows), NUDGE * spans
    # Away from zero: a loop comes to rest there, and most controllers have a kink there.
    nudges = np.where(rows < 0, -nudges, nudges)
    nudged = [rows + nudges * unit for unit in np.eye(len(spans))]
    result = infer(system, np.concatenate([before, rows, *nudged]))
    values = result.values[len(before) :, output].reshape(-1, count)
    silent = (result.flags[len(before) :, output] & _NO_ANSWER != 0).reshape(-1, count)
    slopes = (values[1:] - values[0]).T / nudges
    sound = np.abs(slopes) * spans < STEEPEST * system.outputs[output].span
    carried = (result.flags[len(before) :][:count] & Flag.FALLBACK.value).max(axis=1) > 0
    return values[0], np.where(sound & ~(silent[1:] | silent[0]).T, slopes, 0.0), carried
