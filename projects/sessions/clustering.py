"""What a project keeps of Clustering. The clusters follow from it, and are found again on opening."""

from dataclasses import dataclass, field

from ...engine.clustering.description import DescriptionOptions
from ...engine.clustering.options import ClusterOptions
from ...engine.errors import require
from ...engine.options import make_options
from ...engine.scores.folds import MAX_SEED
from . import Session


@dataclass(frozen=True)
class ClusteringSession(Session):
    table_fields = ("table",)

    table: int | None = None
    # The columns that are clustered. None is all of them but a target that holds labels.
    columns: tuple[str, ...] | None = None
    options: ClusterOptions = field(default_factory=ClusterOptions)
    seed: int = 0
    # The column that the rules conclude. None is the table's target, and no name the cluster itself.
    concluded: str | None = None
    description: DescriptionOptions = field(default_factory=DescriptionOptions)

    def __post_init__(self) -> None:
        make_options(ClusterOptions, vars(self.options))
        require(0 <= self.seed <= MAX_SEED, f"A seed lies between 0 and {MAX_SEED}")
