"""`fuzzystudio convert`: write a system in another format."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...engine.errors import require
from ...projects import save_system
from ...projects.files import about, write_text
from ...projects.formats import PROJECT_SUFFIX, export_system, read_system


def command(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A .fis, .fcl or .fll file, or a .fuzzy project.")
    ],
    target: Annotated[
        Path, typer.Argument(metavar="OUT", help="The file to write; its extension sets the format.")
    ],
    samples: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="MATLAB mode: sample each Mamdani output at N points (MATLAB takes 101)."
        ),
    ] = None,
) -> None:
    """Convert a system to .fis, .fcl, .fll, a .fuzzy project or a scikit-fuzzy script (.py).

    What was assumed in reading, and what differs in the new file, is printed to standard error.
    """
    system, notes = read_system(source)
    with about(target):
        # The new file would hold less: no comments, and of a project only its current system.
        require(
            not (target.exists() and target.samefile(source)),
            "this is the file being read; choose another name",
        )
    if samples is not None:
        system = replace(system, samples=samples)
    if target.suffix.lower() == PROJECT_SUFFIX:
        save_system(system, target)
        changes = ()
    else:
        with about(target):
            text, changes = export_system(system, target.suffix)
        write_text(target, text)
    for path, remarks in ((source, notes), (target, changes)):
        for remark in remarks:
            print(f"{path}: {remark}", file=sys.stderr)
