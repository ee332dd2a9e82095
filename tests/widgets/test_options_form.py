from dataclasses import dataclass
from typing import Literal

import pytest
from driving import choose, click, type_in

from fuzzystudio.engine.options import option
from fuzzystudio.widgets.options_form import OptionsForm


@dataclass(frozen=True)
class Options:
    rules: int | None = option(None, "Most rules", "How many.", low=1, high=50)
    shape: Literal["bell", "left-ramp"] = option("bell", "Shape", "Which.")
    rate: float = option(0.3, "Rate", "How fast.", low=0, high=1, expert=True)
    batch: bool = option(False, "Batch", "Whether.", expert=True)


@pytest.fixture
def form(qtbot):
    qtbot.addWidget(widget := OptionsForm(Options))
    widget.show()
    return widget


def test_each_kind_of_option_can_be_set_and_restored(form):
    heard = []
    form.changed.connect(heard.append)
    type_in(form.fields["rules"], 7)
    choose(form.fields["shape"], "left ramp")
    assert not form.fields["rate"].isVisible()
    click(form.expert_button)
    type_in(form.fields["rate"], "0,5")
    click(form.fields["batch"])
    assert heard[-1] == {"rules": 7, "shape": "left-ramp", "rate": 0.5, "batch": True}
    assert form.expert_button.text() == "Expert (2 changed)"
    type_in(form.fields["rules"], "")
    assert form.values["rules"] is None
    click(form.defaults_button)
    assert Options(**heard[-1]) == Options()


@pytest.mark.parametrize(
    ("typed", "cause"), [("99", "between 1 and 50"), ("2.5", "whole"), ("many", "not a number")]
)
def test_a_bad_value_is_refused_in_place(form, typed, cause):
    type_in(form.fields["rules"], 7)
    type_in(form.fields["rules"], typed)
    assert form.message.text().startswith("Most rules")
    assert cause in form.message.text()
    assert (form.values["rules"], form.fields["rules"].text()) == (7, "7")
