"""What a project keeps of Pooling."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class PoolingSession(Session):
    pass
