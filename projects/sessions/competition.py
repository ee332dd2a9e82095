"""What a project keeps of Competitive learning. The run follows from it, so that is not stored."""

from dataclasses import dataclass, field

from ...engine.options import Value
from . import Session


@dataclass(frozen=True)
class CompetitionSession(Session):
    table_fields = ("table",)

    # With None, or names that the table lacks: the project's current table, and its first numeric inputs.
    table: int | None = None
    across: str = ""
    up: str = ""
    settings: dict[str, Value | None] = field(default_factory=dict)
