"""What a project keeps of the Filter workspace."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FilterSession:
    def without(self, key: int) -> "FilterSession":
        """The session after the project's design or table under `key` has been removed."""
        return self
