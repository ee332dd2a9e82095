"""Evaluating exported files with Debian's fuzzylite and with Octave's fuzzy logic toolkit."""

import re
import shutil
import subprocess

import numpy as np
import pytest

needs_fuzzylite = pytest.mark.skipif(not shutil.which("fuzzylite"), reason="fuzzylite is not installed")
needs_octave = pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")


class Rejected(Exception):
    """The other tool did not take the file."""


def _fuzzylite(*arguments):
    done = subprocess.run(
        ["fuzzylite", *map(str, arguments)], capture_output=True, errors="replace", timeout=120
    )
    if done.returncode or " error]" in done.stdout + done.stderr:
        raise Rejected((done.stdout + done.stderr).strip().splitlines()[0])
    return done.stdout


def by_fuzzylite(path, rows, samples=20_000):
    """fuzzylite's outputs. It restates the file as FLL first, the one format where its sampling can be set."""
    restated = _fuzzylite("-i", path, "-of", "fll", "-decimals", 17)
    engine, inputs = path.with_name(f"{path.name}.fll"), path.with_name(f"{path.name}.fld")
    engine.write_text(re.sub(r"(defuzzifier: \w+) \d+", rf"\1 {samples}", restated), encoding="utf-8")
    np.savetxt(inputs, rows, fmt="%.17g")
    options = "-dheader", "false", "-dinputs", "false", "-decimals", 12
    return np.loadtxt(_fuzzylite("-i", engine, "-of", "fld", "-d", inputs, *options).splitlines(), ndmin=2)


_OCTAVE_SCRIPT = """
try pkg load fuzzy-logic-toolkit; catch exit(3); end
% MATLAB's name for the algebraic sum, which the toolkit lacks.
function y = probor(varargin) y = algebraic_sum(varargin{:}); end
for number = 1:COUNT
  stem = sprintf('job%d', number);
  try
    dlmwrite([stem '.out'], evalfis(load([stem '.in']), readfis([stem '.fis']), SAMPLES), 'precision', 17);
  catch failure
    file = fopen([stem '.err'], 'w'); fputs(file, failure.message); fclose(file);
  end
end
"""


def by_octave(folder, jobs, samples):
    """For each (text of a .fis file, rows), Octave's outputs or a Rejected; None without the toolkit."""
    stems = [folder / f"job{number + 1}" for number in range(len(jobs))]
    for stem, (text, rows) in zip(stems, jobs, strict=True):
        stem.with_suffix(".fis").write_text(text, encoding="utf-8")
        np.savetxt(stem.with_suffix(".in"), rows, fmt="%.17g")
    (folder / "jobs.m").write_text(
        _OCTAVE_SCRIPT.replace("COUNT", str(len(jobs))).replace("SAMPLES", str(samples))
    )
    done = subprocess.run(
        ["octave-cli", "--norc", "--quiet", "jobs.m"], cwd=folder, capture_output=True, timeout=600
    )
    if done.returncode == 3:
        return None
    return [
        np.loadtxt(stem.with_suffix(".out"), delimiter=",", ndmin=2)
        if stem.with_suffix(".out").exists()
        else Rejected(stem.with_suffix(".err").read_text(errors="replace").strip())
        for stem in stems
    ]


def by_script(text, rows):
    """The outputs of an exported scikit-fuzzy script."""
    script = {"__name__": "exported"}
    exec(compile(text, "exported.py", "exec"), script)
    return np.array([list(script["evaluate"](*row).values()) for row in rows])


def gap(system, found, expected):
    """The largest difference, as a share of the output's range; infinite if only one side has a value."""
    shares = np.abs(found - expected) / [output.span for output in system.outputs]
    return float(np.where(np.isnan(found) & np.isnan(expected), 0, np.nan_to_num(shares, nan=np.inf)).max())
