"""What a project keeps of Dependencies."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class DependenciesSession(Session):
    pass
