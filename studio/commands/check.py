"""`fuzzystudio check`: report the faults of a rule base."""

from pathlib import Path
from typing import Annotated

import typer

from ...engine.checks import Finding, check
from ...engine.sentences import counted
from ...projects.formats import read_system
from ..run_report import print_json
from ..table_options import print_notes


def command(
    file: Annotated[Path, typer.Argument(help="A project, or a .fis, .fcl or .fll file.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    """Find where no rule fires and which rules contradict each other. Exits with 1 if there are such faults."""
    system, notes = read_system(file)
    print_notes(notes)
    findings = check(system)
    faults, advice = [f for f in findings if f.is_fault], [f for f in findings if not f.is_fault]
    if as_json:

        def entry(finding: Finding) -> dict[str, object]:
            stretches = zip(system.inputs, finding.region, strict=False)
            region = {
                v.name: v.categories[int(s.low) : int(s.high) + 1] or [s.low, s.high] for v, s in stretches
            }
            return {
                "kind": finding.kind,
                "text": finding.text,
                "rules": [rule + 1 for rule in finding.rules],
                "region": region,
            }

        print_json({"faults": list(map(entry, faults)), "advice": list(map(entry, advice))})
    else:
        for finding in findings:
            print(f"{'Fault' if finding.is_fault else 'Advice'}: {finding.text}")
        print(counted(len(faults), "fault") if faults else "No faults")
    raise typer.Exit(1 if faults else 0)
