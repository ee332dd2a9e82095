"""The three files of an export."""

import numpy as np

from ....engine.errors import require
from ....engine.model import System
from ..parts.notes import Notes
from . import MARK, floating
from .accuracy import measure
from .header import header
from .integer import IntegerCode, check_integers
from .spelling import Names, comment, folded
from .vectors import by_engine, test_program, trial_rows

MAX_RULES = 5000
MAX_INTEGER_RULES = 1000
MAX_CONDITIONS = 100_000
VECTORS = 100
INTEGER_TRIALS = 4000


def _file(*parts: str) -> str:
    return "\n\n".join([MARK, *map(folded, filter(None, parts))]) + "\n"


def write_c(system: System, stem: str, changes: Notes, integer: bool = False) -> tuple[str, str, str]:
    """The texts of the source, the header and the test program."""
    require(system.inputs and system.outputs, "it needs an input and an output")
    limit = MAX_INTEGER_RULES if integer else MAX_RULES
    require(len(system.rules) <= limit, f"it has {len(system.rules):,} rules; the limit is {limit:,}")
    require(system.condition_count <= MAX_CONDITIONS, f"its rules have over {MAX_CONDITIONS:,} conditions")
    names = Names(system, stem)
    if integer:
        check_integers(system, changes)
        code = IntegerCode(names, rows := trial_rows(system, INTEGER_TRIALS))
        accuracy = measure(system, code, rows)
        require(2 * accuracy.differing < accuracy.rows, "most rows would get other flags or another class")
        changes.warn(statement := str(accuracy))
        includes, definitions = "", code.definitions
        vectors = accuracy.agreeing.take(np.arange(VECTORS))
        test = test_program(names, vectors, accuracy.ranges, accuracy.worst, integer)
    else:
        floating.check_floats(system, changes)
        if floating.keeps_previous(system):
            changes.warn(f"{names.evaluate} keeps no previous value; {names.step} does")
        includes, definitions, statement = (
            "#include <float.h>\n#include <math.h>",
            floating.definitions(names),
            None,
        )
        vectors = by_engine(system, floating.as_read(system, trial_rows(system, VECTORS)))
        ranges = np.array([(0, 1) if output.kind == "classes" else output.range for output in system.outputs])
        test = test_program(names, vectors, ranges, floating.TOLERANCE, integer)
    about = comment(f"{system.name}. {system.description}")
    usage = comment(f"Test vectors. Run them with: cc -std=c99 {stem}.c {stem}_test.c -lm && ./a.out")
    return (
        _file(about, includes, f'#include "{stem}.h"', *definitions),
        _file(about, *header(names, statement)),
        _file(usage, test),
    )
