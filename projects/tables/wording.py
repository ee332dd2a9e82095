"""Phrases that notes and errors about tables share."""

from collections.abc import Sequence

from ...engine.arrays import Integers


def on_lines(lines: Sequence[int] | Integers) -> str:
    """Such as "line 4" or "lines 4, 9, 12, 13, 20 and 31 more"."""
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"
