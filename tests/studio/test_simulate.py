import csv
import json

import pytest
from places import DATA

from fuzzystudio.projects.examples import examples
from fuzzystudio.projects.project_file import save_project

PD = DATA / "pd.fis"
KNOWN = "--plant", "1/(s(s+1))", "--input", "e=3*error", "--input", "de = rate", "--set", "gain=4"


def test_simulate_reports_the_known_response_beside_a_pid(cli, tmp_path):
    done = cli("simulate", PD, *KNOWN, "--json", "-o", tmp_path / "steps.csv")
    report = json.loads(done.out)
    assert (report["overshoot"], report["settling_time"]) == pytest.approx((3.3, 1.54), abs=0.1)
    assert (report["pid"]["kp"], report["pid"]["kd"]) == (12, 4) and report["pid"]["overshoot"] > 0
    rows = list(csv.DictReader((tmp_path / "steps.csv").read_text().splitlines()))
    assert len(rows) == 501 and float(rows[-1]["time"]) == 5
    assert max(float(row["output"]) for row in rows) == pytest.approx(1 + report["overshoot"] / 100)


def test_a_project_brings_its_loop(cli, tmp_path):
    save_project(examples()["closed_loop"].build(), tmp_path / "pd.fuzzy")
    report = cli("simulate", tmp_path / "pd.fuzzy").out
    assert "3.37 %" in report and "Settings: low=-12, high=12\n" in report


def test_the_other_plants_and_a_runaway(cli):
    wires = "--input", "e=-0.25*error", "--input", "de=0.05*angular-velocity"
    pole = json.loads(cli("simulate", PD, "--plant", "cart-pole", *wires, "--set", "gain=3", "--json").out)
    assert pole["trouble"] is None and pole["settling_time"] < 5
    tank = json.loads(
        cli("simulate", PD, "--plant", "tank", "--set", "area=2", "--set", "offset=0.3", "--json").out
    )
    assert tank["final_error"] == pytest.approx(0, abs=1e-3)
    runaway = cli("simulate", PD, "--plant", "1/(s-30)")
    assert runaway.status == 0 and "Fuzzy: The loop is unstable" in runaway.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--plant", "motor"), "no plant 'motor'"),
        (("--plant", "1/(s+"), "ends too early"),
        (("--input", "x=error"), "the inputs are e, de"),
        (("--input", "e=3*eror"), "the signals are"),
        (("--input", "e=nan*error"), "gain of 'e'"),
        (("--set", "area=2"), "no setting 'area'"),
        (("--set", "step=0"), "step lies between"),
        (("--drive", "v"), "the outputs are u"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, cause):
    done = cli("simulate", PD, *arguments)
    assert done.status == 2 and cause in done.err and done.err.count("\n") == 1
