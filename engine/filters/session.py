"""What a project keeps of the Filter workspace."""

from dataclasses import asdict, dataclass, field, replace
from typing import ClassVar, Literal

from ..errors import require
from ..options import make_options
from .eann import EannOptions
from .enff import EnffOptions
from .experiments import ExperimentName
from .plants import PlantOptions, Scenario
from .program import MAX_TERMS

Method = Literal["enff", "eann"]
SHORTEST_PERIOD, LONGEST_PERIOD = 1e-6, 3600.0


@dataclass(frozen=True)
class Tally:
    """Figures over a whole run, however little of it is still kept."""

    samples: int = 0
    # The computing time of a sample, for all channels, of late.
    step_seconds: float = 0.0
    missed_deadlines: int = 0
    # For each channel: the samples at each DA level, and those that â took to reach a after its latest jumps.
    level_counts: tuple[tuple[int, int, int, int, int], ...] = ()
    convergences: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class SavedRun:
    """The last samples of a run. None is a gap."""

    channels: tuple[str, ...]
    names: tuple[str, ...]
    # A row for each sample and channel, with a value for each name.
    rows: tuple[tuple[float | None, ...], ...]
    # For the last few of those rows: each candidate's centre and activation in turn.
    candidates: tuple[tuple[float, ...], ...]
    tally: Tally

    def __post_init__(self) -> None:
        count = len(self.channels)
        require(
            count
            and len(self.candidates) <= len(self.rows) <= self.tally.samples * count
            and len(self.rows) % count == len(self.candidates) % count == 0
            and {len(self.tally.level_counts), len(self.tally.convergences)} == {count}
            and all(len(row) == len(self.names) for row in self.rows)
            and all(len(row) % 2 == 0 and len(row) <= 2 * MAX_TERMS for row in self.candidates),
            "The filter's saved run is incomplete",
        )


@dataclass(frozen=True)
class FilterSession:
    """With no table, the ENFF reads a simulated plant and the EANN an experiment."""

    table_fields: ClassVar = ("table",)
    design_fields: ClassVar = ("parameters", "decision")

    method: Method = "enff"
    scenario: Scenario = "switching"
    # A formula in k that takes the place of the scenario's a(k).
    parameter: str = ""
    plant: PlantOptions = field(default_factory=PlantOptions)
    experiment: ExperimentName = "varying"
    # The key of one of the project's tables, and its columns: the ENFF's channels, or first the EANN's signal.
    table: int | None = None
    columns: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()
    lags: tuple[int, ...] = (1,)
    enff: EnffOptions = field(default_factory=EnffOptions)
    eann: EannOptions = field(default_factory=EannOptions)
    # The keys of the designs that are the knowledge bases. With None, the standard one serves.
    parameters: int | None = None
    decision: int | None = None
    # The process's sampling period in seconds, which is each step's deadline.
    period: float = 0.092
    saved: SavedRun | None = None

    def __post_init__(self) -> None:
        for options in (self.plant, self.enff, self.eann):
            make_options(type(options), asdict(options))
        require(
            SHORTEST_PERIOD <= self.period <= LONGEST_PERIOD,
            f"The period lies between {SHORTEST_PERIOD:g} and {LONGEST_PERIOD:g} seconds",
        )

    def without(self, key: int) -> "FilterSession":
        """The session after the project's design or table under `key` has been removed."""
        if key == self.table:
            # A saved run holds the table's samples, which the user wants out of the project.
            return replace(self, table=None, columns=(), inputs=(), saved=None)
        return replace(self, **{name: None for name in self.design_fields if getattr(self, name) == key})

    @property
    def has_end(self) -> bool:
        """A record or an experiment ends; a plant does not."""
        return self.table is not None or self.method == "eann"

    @property
    def set_up(self) -> tuple[object, ...]:
        """What a run cannot change as it goes. If this differs, the run has to start again."""
        if self.method == "eann":
            source = (
                (self.experiment,)
                if self.table is None
                else (self.table, self.columns, self.inputs, self.lags)
            )
            return self.method, self.eann, *source
        plant = self.scenario, self.plant.channels, self.plant.seed
        source = plant if self.table is None else (self.table, self.columns)
        return self.method, replace(self.enff, frozen=False), *source
