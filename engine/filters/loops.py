"""One source for each inner loop: Python runs it for short jobs, and numba compiles it for long ones."""

import importlib
import inspect
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any
from zlib import crc32

import numpy as np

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
        self._function, self._modules = function, [module.__name__ for module in modules]
        self._steps = 0
        self._compiled: Future[Callable[..., None]] = Future()
        self._unstarted = threading.Lock()

    @property
    def is_compiled(self) -> bool:
        return self._compiled.done()

    def run(self, steps: int, *arguments: Any) -> None:
        self._steps += steps
        if self._steps > self.patience and self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._load, args=(arguments,), name="filter-loader", daemon=False).start()
            wait([self._compiled], _LOAD_SECONDS if steps > self.patience else 0)
        if self.is_compiled or steps > _COMPILE_PATIENCES * self.patience:
            self._compiled.result()(arguments)
        else:
            with np.errstate(all="ignore"):
                self._function(*arguments)

    def _load(self, arguments: tuple[Any, ...]) -> None:
        try:
            import numba

            signature = (numba.typeof(arguments),)
            dispatcher, receipt = _define(self._function, self._modules)
            if receipt and not receipt.exists():
                _compile_in_child(self._function, self._modules, signature)
            if threading.main_thread().is_alive():
                self._compiled.set_result(_compile(dispatcher, signature))
            else:
                self._compiled.cancel()
        except Exception as error:
            self._compiled.set_exception(error)


def _define(loop: Callable[..., None], names: list[str]) -> tuple[Any, Path | None]:
    """The loop as numba's function, and the file that exists once it is in the cache."""
    import numba
    from numba.extending import register_jitable

    modules = [importlib.import_module(name) for name in names]
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**_OPTIONS)(function)
    # numba's cache watches this file and the values in the closure, so the sources' checksum goes there.
    sources = b"".join(Path(inspect.getfile(module)).read_bytes() for module in modules)
    checksum = crc32(sources + f"{Path(__file__).stat().st_mtime} {numba.__version__} {sys.version}".encode())

    def entry(arguments: tuple[Any, ...]) -> int:
        loop(*arguments)
        return checksum

    # Each loop has a cache of its own, so that two compilers never write to the same.
    entry.__qualname__ = names[0].rpartition(".")[2]
    dispatcher: Any = numba.njit(nogil=True)(entry)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        # There is no folder to write to, so each process compiles for itself.
        return dispatcher, None
    return dispatcher, Path(dispatcher.stats.cache_path) / f"{entry.__qualname__}-{checksum:08x}.compiled"


def _compile(dispatcher: Any, signature: Any) -> Callable[..., None]:
    """The compiled code itself, which spares each call numba's look at the types of its arguments."""
    from numba.core import config
    from numba.core.compiler_lock import global_compiler_lock

    settings: Any = config
    with global_compiler_lock:
        # The inner loops have about seven turns, too few to repay the set-up of vector instructions.
        usual, settings.LOOP_VECTORIZE = settings.LOOP_VECTORIZE, False
        try:
            return dispatcher.compile(signature)
        finally:
            settings.LOOP_VECTORIZE = usual


def _compile_in_child(*order: Any) -> None:
    """Here the compiler would hold up the window, and the program's exit. The child finishes even if we exit."""
    with suppress(OSError):
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import fill_cache; fill_cache()"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert child.stdin is not None
        with child.stdin:
            pickle.dump(order, child.stdin)
        while child.poll() is None and threading.main_thread().is_alive():
            time.sleep(0.05)


def fill_cache() -> None:
    """The child's work, on the order that its parent sends."""
    loop, names, signature = pickle.load(sys.stdin.buffer)
    dispatcher, receipt = _define(loop, names)
    _compile(dispatcher, signature)
    if receipt:
        receipt.touch()
