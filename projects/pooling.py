"""A pool of a table's sources, with its return curves and its forecasts as rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..engine.errors import UserError
from ..engine.forecasting.investing import Investment
from ..engine.pooling import Pool, pool
from .files import replacing
from .panels import Answers, read_panel
from .project import Project
from .sessions.pooling import PoolingSession, Values
from .tables import Table, write_csv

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


def session_of(project: Project) -> PoolingSession:
    return project.pooling or PoolingSession()


def table_of(project: Project) -> Table | None:
    return project.tables.get(session_of(project).table or 0)


def with_session(project: Project, **changes: Any) -> Project:
    return replace(project, pooling=replace(session_of(project), **changes))


def with_panel(project: Project, key: int) -> Project:
    """Pool another table's sources, at the same threshold."""
    return with_session(project, table=key, truth=None, values=None)


def pooled_of(project: Project) -> Pooled:
    if (table := table_of(project)) is None:
        raise UserError("The project has no sources to pool; choose a table in Explore, under Expert pooling")
    session = session_of(project)
    return Pooled.of(read_panel(table, session.truth), session)
