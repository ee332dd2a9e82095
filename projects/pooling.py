"""A pool of a table's sources, with its return curves and its forecasts as rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engine.forecasting.investing import Investment
from ..engine.pooling import Pool, pool
from .files import replacing
from .panels import Answers
from .sessions.pooling import PoolingSession, Values
from .tables import write_csv

FORECAST_HEADER = ("quantity", "true value", "forecast", "5%", "50%", "95%", "forecast from earlier rows")


@dataclass(frozen=True, eq=False)
class Pooled:
    answers: Answers
    pool: Pool
    values: Values
    # The pool's first; none if the quantities are unrelated.
    investments: list[Investment]

    @classmethod
    def of(cls, answers: Answers, session: PoolingSession) -> "Pooled":
        result, values = pool(answers.panel, session.threshold), session.values or answers.values
        return cls(answers, result, values, [] if values == "unrelated" else result.investments(values))

    @property
    def unit(self) -> str:
        return "%" if self.values == "prices" or "%" in self.answers.truth else ""

    def forecast_rows(self) -> Iterator[tuple[Any, ...]]:
        result, panel = self.pool, self.pool.panel
        columns = (
            panel.quantities,
            panel.truths,
            result.forecasts,
            *result.quantiles.T,
            result.forecasts_ahead,
        )
        return zip(*columns, strict=True)

    def save_forecasts(self, path: Path) -> None:
        with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, FORECAST_HEADER, self.forecast_rows())
