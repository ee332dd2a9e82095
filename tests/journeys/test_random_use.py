import subprocess
import sys

from places import ROOT


def test_random_use_raises_nothing_and_loses_nothing(tmp_path):
    outcome = subprocess.run(
        [sys.executable, ROOT / "tests" / "support" / "monkey.py", "300"],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert outcome.returncode == 0, outcome.stderr[-4000:]
    assert "300 actions with seed 0: no fault" in outcome.stdout
