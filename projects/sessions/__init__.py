"""What a project keeps of each workspace that has state of its own: frozen dataclasses of plain values."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self


@dataclass(frozen=True)
class Session:
    # The names of the fields, each `int | None`, that hold the key of one of the project's tables or designs.
    table_fields: ClassVar[tuple[str, ...]] = ()
    design_fields: ClassVar[tuple[str, ...]] = ()

    def without(self, key: int) -> Self:
        """The session after the design or table under `key` has been removed."""
        names = (name for name in self.table_fields + self.design_fields if getattr(self, name) == key)
        return replace(self, **dict.fromkeys(names))
