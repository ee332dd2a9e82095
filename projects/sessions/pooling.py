"""What a project keeps of Expert pooling. The results follow from it, so they are not stored."""

from dataclasses import dataclass
from typing import Literal

from ...engine.pooling import THRESHOLD
from . import Session

# Quantities that are no series have no return curve.
Values = Literal["returns", "prices", "unrelated"]


@dataclass(frozen=True)
class PoolingSession(Session):
    table_fields = ("table",)

    table: int | None = None
    # The column of the true values, and what they are. With None, each is assumed from the table.
    truth: str | None = None
    values: Values | None = None
    threshold: float = THRESHOLD
