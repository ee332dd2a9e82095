"""What a project keeps of Control."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class ControlSession(Session):
    pass
