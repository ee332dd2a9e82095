"""What a project keeps of Relations."""

from dataclasses import dataclass

from . import Session


@dataclass(frozen=True)
class RelationsSession(Session):
    pass
