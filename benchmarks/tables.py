"""Loading a million rows: CPU time and memory beside pandas, and the longest wait of another thread.

python benchmarks/tables.py
"""

import json
import resource
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

ROWS = 1_000_000
LONGEST_STALL = 0.1


def write_table(path, delimiter, mark):
    """An identifier, a time, seven numbers and a class."""
    random = np.random.default_rng(0)
    with path.open("w") as stream:
        stream.write(delimiter.join(["id", "time", *"abcdefg", "state"]) + "\n")
        for start in range(0, ROWS, 10_000):
            times = np.datetime64("2024-01-01T00:00:00") + np.arange(start, start + 10_000)
            numbers = random.normal(size=(10_000, 7)).round(4).tolist()
            for count, (moment, row) in enumerate(zip(times.astype(str), numbers, strict=True), start):
                cells = delimiter.join(map(str, row)).replace(".", mark)
                stream.write(
                    delimiter.join([f"P{count}", moment, cells, "ok" if row[0] < 1 else "worn"]) + "\n"
                )


def measure(reader, path, delimiter, mark):
    import pandas as pd

    from fuzzystudio.projects.tables import read_table

    def load():
        if reader == "pandas":
            loaded.append(pd.read_csv(path, sep=delimiter, decimal=mark, parse_dates=["time"]))
        else:
            loaded.append(read_table(path).dataset())

    # Threads take turns quickly, as in the window. Unlike there, the collector runs as Python has it.
    sys.setswitchinterval(0.0005)
    loaded, stall, worker = [], 0.0, threading.Thread(target=load)
    started, woke = time.process_time() - time.thread_time(), time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.005)
        now = time.perf_counter()
        stall, woke = max(stall, now - woke), now
    assert len(loaded[0]) == ROWS
    seconds = time.process_time() - time.thread_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(json.dumps([seconds, peak, stall]))


def main():
    print(f"{ROWS:,} rows of 10 columns. Target: no other thread waits {LONGEST_STALL * 1000:.0f} ms.")
    print(f"{'file':<16}{'reader':<14}{'CPU s':>7}{'peak MB':>9}{'wait ms':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, style in (("commas", ",."), ("decimal commas", ";,")):
            write_table(path, *style)
            for reader in ("Fuzzy Studio", "pandas"):
                output = subprocess.check_output([sys.executable, __file__, reader, path, *style])
                seconds, peak, stall = json.loads(output)
                verdict = "" if reader == "pandas" else "  met" if stall < LONGEST_STALL else "  MISSED"
                print(f"{name:<16}{reader:<14}{seconds:>7.1f}{peak:>9.0f}{stall * 1000:>9.0f}{verdict}")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
