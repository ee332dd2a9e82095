"""What a project keeps of Fuse and revise. The result follows from it, so it is not stored."""

from dataclasses import dataclass, field
from typing import Literal

from ...engine.options import Value
from . import Session

Action = Literal["fuse", "induce", "revise"]


@dataclass(frozen=True)
class FusionSession(Session):
    table_fields = ("table",)
    design_fields = ("system", "other")

    action: Action = "fuse"
    # With None: the current system, the latest other one, and the system's own table.
    system: int | None = None
    other: int | None = None
    table: int | None = None
    # The options of revision that differ from their defaults.
    settings: dict[str, Value | None] = field(default_factory=dict)
