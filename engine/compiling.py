"""Getting a function that numba compiles, without holding anyone up.

A thread loads it from numba's cache. If it is not there, a child process compiles it first: the compiler would
hold the GIL for long stretches, and could not be cut short at exit. The child finishes even if we exit, so that
the next run finds the cache filled.
"""

import atexit
import ctypes
import gc
import logging
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

# Another process's compilation that has taken this long is given up for dead.
COMPILE_SECONDS = 45
_log = logging.getLogger(__name__)


class _NotCachedError(Exception):
    pass


@contextmanager
def _no_collection() -> Iterator[None]:
    """Importing numba makes so many objects that the collector would stop all threads, twice, to look at them."""
    was_enabled, was_frozen = gc.isenabled(), gc.get_freeze_count()
    gc.disable()
    try:
        yield
    finally:
        # Freezing and thawing moves them to the oldest generation unseen.
        gc.freeze()
        if not was_frozen:
            gc.unfreeze()
        if was_enabled:
            gc.enable()


def start_compiler(work: Callable[[], object], **environment: str) -> "subprocess.Popen[bytes]":
    """Call `work`, which must pickle, in a silent child process."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))} | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert child.stdin is not None
    with child.stdin:
        pickle.dump(work, child.stdin)
    return child


class Loader:
    """`define`, which must pickle, gives numba's cached function, and `signature` the one set of types to compile
    it for. Both are called on the loader's thread. `environment` holds numba's settings for the compiler."""

    def __init__(self, define: Callable[[], Any], signature: Callable[[], Any], **environment: str) -> None:
        self._define, self._signature, self._environment = define, signature, environment
        self.kernel: Any = None
        self._reset()
        atexit.register(self._close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self.started = self.kernel is not None
        self._starting, self._in_numba, self._done = threading.Lock(), threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="kernel loader", daemon=True)
        self._private_cache: str | None = None
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        with self._starting:
            if not self.started:
                self.started = True
                self._thread.start()

    def wait(self, timeout: float | None) -> bool:
        if self.kernel is None:
            self.start()
            self._done.wait(timeout)
        return self.kernel is not None

    def _work(self) -> None:
        try:
            with self._in_numba, _no_collection():
                kernel, signature = self._cacheable(), self._signature()
                cached = _load(kernel, signature)
            if not cached:
                private = {"NUMBA_CACHE_DIR": self._private_cache} if self._private_cache else {}
                claim = Path(kernel.stats.cache_path) / f"{kernel.__qualname__.rpartition('.')[2]}.compiling"
                work = partial(_fill_cache, self._define, signature, claim)
                self._child = start_compiler(work, **self._environment, **private)
                self._child.wait()
                with self._in_numba:
                    cached = _load(kernel, signature)
            self.kernel = kernel if cached else None
        # Whatever keeps numba from working here, the plain path gives the same answers.
        except Exception:
            _log.info("The compiled kernel is not available", exc_info=True)
        finally:
            self._done.set()

    def _cacheable(self) -> Any:
        from numba.core import config

        try:
            return self._define()
        except RuntimeError:
            # numba can write neither beside the package nor in the user's cache folder.
            settings: Any = config
            usual, self._private_cache = settings.CACHE_DIR, tempfile.mkdtemp(prefix="fuzzystudio-")
            settings.CACHE_DIR = self._private_cache
            try:
                return self._define()
            finally:
                settings.CACHE_DIR = usual

    def _close(self) -> None:
        # LLVM must not be at work while the process tears it down. So the thread is told to stop, which it
        # does once the call at hand returns, and the lock is never given back.
        if not self._in_numba.acquire(blocking=False):
            stop = ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread.ident or 0), stop)
            self._in_numba.acquire(timeout=2)
        if self._private_cache:
            if self._child:
                self._child.kill()
            shutil.rmtree(self._private_cache, ignore_errors=True)


def _load(kernel: Any, signature: Any) -> bool:
    """From the cache alone."""
    from numba.core import event

    class Refusal(event.Listener):
        def on_start(self, event: Any) -> None:
            if event.data["dispatcher"] is kernel:
                raise _NotCachedError

        def on_end(self, event: Any) -> None:
            pass

    with suppress(_NotCachedError), event.install_listener("numba:compile", Refusal()):
        kernel.compile(signature)
        kernel.disable_compile()
    return bool(kernel.signatures)


def _fill_cache(define: Callable[[], Any], signature: Any, claim: Path) -> None:
    """The child's work. Of several at once, as the workers of a pool start, one compiles and the rest wait."""
    while True:
        try:
            claim.touch(exist_ok=False)
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                if abs(time.time() - claim.stat().st_mtime) > COMPILE_SECONDS:
                    break
            time.sleep(0.1)
    try:
        define().compile(signature)
    finally:
        claim.unlink(missing_ok=True)
