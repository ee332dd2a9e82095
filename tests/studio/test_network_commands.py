"""A neural network through the commands, and in a project file."""

import json

import pandas as pd
import pytest
from places import EXAMPLES

from fuzzystudio.engine.errors import UserError
from fuzzystudio.projects import load_system, save_system

IRIS = EXAMPLES / "iris.csv"


@pytest.fixture
def trained(cli, tmp_path):
    path = tmp_path / "net.fuzzy"
    outcome = cli("train", IRIS, "--learner", "mlp", "--set", "epochs=60", "--cv", 0, "--json", "-o", path)
    return path, json.loads(outcome.out)


def test_a_saved_network_evaluates_as_it_was_scored(cli, trained, tmp_path):
    path, report = trained
    assert (report["rules"], report["conditions"], report["weights"]) == ([], 0, 67)
    assert cli("eval", path, IRIS, "-o", tmp_path / "out.csv").status == 0
    frame = pd.read_csv(tmp_path / "out.csv")
    right = frame["species"] == frame["species (predicted)"]
    assert right.mean() == pytest.approx(report["training"]["accuracy"])
    network = load_system(path)
    assert list(network.evaluate(frame)[:, 0]) == list(frame["species (predicted)"])
    save_system(network, tmp_path / "again.fuzzy")
    assert load_system(tmp_path / "again.fuzzy") == network


def test_a_small_network_is_printed_whole(cli):
    out = cli("train", IRIS, "--learner", "perceptron", "--set", "epochs=5", "--cv", 0).out
    assert "4-3 network, 15 weights" in out
    assert "setosa = step(" in out


def test_its_weights_are_saved_from_the_network_view(qapp, cli, trained, tmp_path):
    assert cli("plot", trained[0], "--view", "network", "-o", tmp_path / "net.csv").status == 0
    drawn = pd.read_csv(tmp_path / "net.csv").set_index("node")["value"]
    assert drawn["h2 → setosa"] == pytest.approx(load_system(trained[0]).layers[1].weights[0][1])


def test_work_that_needs_rules_says_so(qapp, cli, trained, tmp_path):
    path = trained[0]
    for arguments in (
        ("check", path),
        ("convert", path, tmp_path / "net.fis"),
        ("plot", path, "--view", "sets", "-o", tmp_path / "sets.png"),
        ("train", IRIS, "--start", path),
        ("eval", path, IRIS, "--samples", 11),
    ):
        status, _, err = cli(*arguments)
        assert (status, "is a neural network" in err) == (2, True), arguments
    with pytest.raises(UserError, match="is a neural network"):
        save_system(load_system(path), tmp_path / "net.fcl")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda network: network["layers"][0]["biases"].pop(), "Each unit of layer 1"),
        (lambda network: network["layers"][0].update(activation="relu"), "layers.0.activation"),
        (lambda network: network["input_units"][0].update(input=9), "does not exist"),
        (lambda network: network["layers"].pop(), "a unit for each class"),
    ],
)
def test_a_damaged_network_is_refused_by_its_fault(trained, damage, message):
    content = json.loads(trained[0].read_text())
    damage(next(iter(content["designs"].values()))["system"])
    trained[0].write_text(json.dumps(content))
    with pytest.raises(UserError, match=message):
        load_system(trained[0])
