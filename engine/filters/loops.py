"""One source for each inner loop: Python runs it for short jobs, and numba compiles it for long ones."""

import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import ModuleType
from typing import Any
from zlib import crc32

import numpy as np

# The loops allocate nothing, so they need none of numba's reference counting, which would halve their speed.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class Loop:
    """A function over arrays, with the modules that hold it and all that it calls.

    Python takes `patience` steps in about the time that loading the compiled loop takes. A longer job waits
    for the compiler. Short jobs never do: once they add up to that many steps, it starts beside them.
    """

    def __init__(self, function: Callable[..., None], modules: list[ModuleType], patience: int) -> None:
        self.patience = patience
        self._function, self._modules = function, modules
        self._interpreted_steps = 0
        self._compiled: Future[Callable[..., None]] | None = None
        self._lock = threading.Lock()

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None and self._compiled.done()

    def run(self, steps: int, *arguments: Any) -> None:
        if self._interpreted_steps + steps > self.patience:
            compiled = self._compiled or self._start_compiler(arguments)
            if compiled.done() or steps > self.patience:
                compiled.result()(arguments)
                return
        self._interpreted_steps += steps
        with np.errstate(all="ignore"):
            self._function(*arguments)

    def _start_compiler(self, arguments: tuple[Any, ...]) -> Future[Callable[..., None]]:
        with self._lock:
            if self._compiled is None:
                compiler = ThreadPoolExecutor(1, "filter-compiler")
                self._compiled = compiler.submit(self._compile, arguments)
                compiler.shutdown(wait=False)
            return self._compiled

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., None]:
        import numba
        from numba.core.compiler_lock import global_compiler_lock
        from numba.extending import register_jitable

        for module in self._modules:
            for _, function in inspect.getmembers(module, inspect.isfunction):
                if function.__module__ == module.__name__:
                    register_jitable(**_OPTIONS)(function)
        loop = self._function
        # numba's cache watches one file and the values in the closure, so the sources' checksum goes there.
        checksum = crc32(b"".join(Path(inspect.getfile(module)).read_bytes() for module in self._modules))

        def entry(arguments: tuple[Any, ...]) -> int:
            loop(*arguments)
            return checksum

        dispatcher: Any = numba.njit(nogil=True, cache=True)(entry)
        settings: Any = numba.config
        with global_compiler_lock:
            # The inner loops have about seven turns, too few to repay the set-up of vector instructions.
            usual, settings.LOOP_VECTORIZE = settings.LOOP_VECTORIZE, False
            try:
                # Calling the compiled code itself spares numba's look at every argument's type on each call.
                return dispatcher.compile((numba.typeof(arguments),))
            finally:
                settings.LOOP_VECTORIZE = usual
