"""What a project keeps of Forecast."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class ForecastSession(Session):
    pass
