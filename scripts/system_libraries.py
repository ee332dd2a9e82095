"""What pip cannot install: `python` checks the interpreter, `qt` the libraries that Qt loads on Linux.

On Debian and Ubuntu this installs what is missing; elsewhere it names it.
"""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys

# Each library, with the Debian package that holds it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def provide(missing: "dict[str, str]") -> None:
    if not missing:
        return
    print("Missing from this system:", ", ".join(missing), flush=True)
    if not shutil.which("apt-get"):
        print("Install them with your system's package manager; the window may not open without them.")
        return
    apt = [
        *([] if os.geteuid() == 0 else ["sudo"]),
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        "apt-get",
        "-qq",
    ]
    try:
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing.values()], check=True)
    except (OSError, subprocess.CalledProcessError):
        print("That failed. As root, run: apt-get install", *missing.values())


def main(what: str) -> None:
    if what == "python":
        if sys.version_info < (3, 11):  # noqa: UP036
            sys.exit("Fuzzy Studio needs Python 3.11 or newer. Name one: make run PYTHON=python3.12")
        if importlib.util.find_spec("ensurepip") is None:
            provide({"Python's venv module": f"python3.{sys.version_info.minor}-venv"})
    elif sys.platform == "linux":
        provide({library: package for library, package in QT_LIBRARIES.items() if not loads(library)})


if __name__ == "__main__":
    main(sys.argv[1])
