import os
from collections import namedtuple

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

Outcome = namedtuple("Outcome", "status out err")


@pytest.fixture
def cli(capsys):
    """Run `fuzzystudio` with these arguments, in this process."""
    from fuzzystudio.studio.cli import run

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return call
