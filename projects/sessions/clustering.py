"""What a project keeps of Clustering."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class ClusteringSession(Session):
    pass
