"""One source for each inner loop: Python runs it for short jobs, and numba compiles it for long ones."""

import importlib
import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any
from zlib import crc32

import numpy as np

from ..compiling import Loader

# The loops allocate nothing, so they need none of numba's reference counting.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
# A loop that has not loaded in this time is being compiled, which takes about as long as this many patiences.
_LOAD_SECONDS, _COMPILE_PATIENCES = 1.5, 8


class Loop:
    """A function over arrays, with the modules that hold it and all that it calls.

    Python takes `patience` steps in about the time that loading the compiled loop takes. Once the jobs add up to
    more, it loads beside them. A job waits for it only if that is quicker than to do without.
    """

    def __init__(self, function: Callable[..., None], modules: list[ModuleType], patience: int) -> None:
        self.patience = patience
        self._function, self._steps = function, 0
        self._arguments: tuple[Any, ...] = ()
        self._entry: Callable[[tuple[Any, ...]], int] | None = None
        define = partial(_define, function, [module.__name__ for module in modules])
        # The inner loops have about seven turns, too few to repay the set-up of vector instructions.
        self._loader = Loader(define, self._signature, NUMBA_LOOP_VECTORIZE="0")

    @property
    def is_compiled(self) -> bool:
        return self._loader.kernel is not None

    def run(self, steps: int, *arguments: Any) -> None:
        self._steps += steps
        if self._steps > self.patience and not self._loader.started:
            self._arguments = arguments
            self._loader.wait(_LOAD_SECONDS if steps > self.patience else 0)
        if steps > _COMPILE_PATIENCES * self.patience:
            self._loader.wait(None)
        if kernel := self._loader.kernel:
            # The compiled code itself, which spares each call numba's look at the types of its arguments.
            self._entry = entry = self._entry or kernel.get_overload(kernel.signatures[0])
            entry(arguments)
        else:
            with np.errstate(all="ignore"):
                self._function(*arguments)

    def _signature(self) -> Any:
        import numba

        arguments, self._arguments = self._arguments, ()
        return (numba.typeof(arguments),)


def _define(loop: Callable[..., None], names: list[str]) -> Any:
    import numba
    from numba.extending import register_jitable

    modules = [importlib.import_module(name) for name in names]
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**_OPTIONS)(function)
    # numba's cache watches this file and the values in the closure, so the sources' checksum goes there.
    checksum = crc32(b"".join(Path(inspect.getfile(module)).read_bytes() for module in modules))

    def entry(arguments: tuple[Any, ...]) -> int:
        loop(*arguments)
        return checksum

    # Each loop has a cache of its own, so that two compilers never write to the same.
    entry.__qualname__ = names[0].rpartition(".")[2]
    return numba.njit(nogil=True, cache=True)(entry)
