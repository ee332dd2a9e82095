"""The `.fuzzy` file: a project as indented JSON with a format number.

The file mirrors the dataclasses field by field, and pydantic checks it against their annotations. So a new field
with a default needs no code here.
"""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.errors import UserError, require
from .files import about, read_bytes, replacing
from .project import Project
from .tables.stored import StoredTable, restore, store

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from pydantic_core import ErrorDetails

SUFFIX = ".fuzzy"
FORMAT = 1
MAX_BYTES = 1_000_000_000
_LINE_LENGTH = 160
# JSON has no spelling for these, so each is written as {"$float": name}.
_SPECIAL = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}

_compact = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def save_project(project: Project, path: Path | str) -> None:
    """Write the project. If that fails, an earlier file of this name stays as it was."""
    path = Path(path)
    with replacing(path) as temporary:
        content = _plain(replace(project, tables={}))
        del content["tables"]
        # A file that would not open must never replace one that does.
        reopened = _validated(Project, _parsed("".join(_indented(content, ""))), ())
        _check_keys(replace(reopened, tables=project.tables))
        tables = {}
        for key, table in project.tables.items():
            stored = store(table, path.resolve().parent)
            tables[str(key)] = _plain(replace(stored, rows=())) | {"rows": stored.rows}
        with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
            stream.writelines(_indented({"format": FORMAT, **content, "tables": tables}, ""))
            stream.write("\n")
        require(
            temporary.stat().st_size <= MAX_BYTES, "the project is too large to save; take a table out of it"
        )


def load_project(path: Path | str, read_files: bool = True) -> Project:
    """Open a project. Without `read_files`, large tables that lie in files of their own come without rows."""
    path = Path(path)
    with about(path):
        content = _parsed(read_bytes(path, MAX_BYTES))
        version = content.pop("format", None) if isinstance(content, dict) else None
        if type(version) is not int or version < 1:
            raise UserError("this is not a Fuzzy Studio project: it has no format number")
        require(
            version <= FORMAT,
            f"a newer Fuzzy Studio saved this project (format {version}; this one reads {FORMAT}); update to open it",
        )
        tables = {}
        for key, stored in _validated(dict[int, StoredTable], content.pop("tables", {}), ("tables",)).items():
            try:
                tables[key] = restore(stored, path.resolve().parent, read_files)
            except UserError as error:
                raise UserError(f"at tables.{key}: {error}") from None
        project = replace(_validated(Project, content, ()), tables=tables)
        _check_keys(project)
        return project


def _plain(value: Any) -> Any:
    """Dataclasses, tuples and numpy's scalars as what JSON holds."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else {"$float": repr(value)}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value


def _indented(value: Any, indent: str) -> Iterator[str]:
    """JSON in which a short value, an array of plain values and a table's row each take one line."""
    if isinstance(value, tuple) and value and isinstance(value[0], str):
        # A table's row. There are many, so it is spared the questions below.
        yield _compact(value)
        return
    is_object = isinstance(value, dict)
    items = value.values() if is_object else value if isinstance(value, list | tuple) else ()
    nested = any(isinstance(item, dict | list | tuple) for item in items)
    if (
        not items
        or not (nested or is_object)
        or (indent and _room_after(value, _LINE_LENGTH - len(indent)) > 0)
    ):
        yield _compact(value)
        return
    inner = indent + "  "
    yield "{" if is_object else "["
    for count, item in enumerate(value):
        yield f"{',' if count else ''}\n{inner}"
        if is_object:
            yield f"{_compact(item)}: "
        yield from _indented(value[item] if is_object else item, inner)
    yield f"\n{indent}{'}' if is_object else ']'}"


def _room_after(value: Any, room: int) -> int:
    """Roughly what a line has left once it holds this value. Counting stops when it is full."""
    if not isinstance(value, dict | list | tuple):
        return room - len(str(value)) - 3
    for item in value.items() if isinstance(value, dict) else value:
        if (room := _room_after(item, room)) <= 0:
            break
    return room


def _parsed(text: str | bytes) -> Any:
    def revived(pairs: list[tuple[str, Any]]) -> Any:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            twice = next(key for key, value in pairs if entries.pop(key, entries) is entries)
            raise UserError(f"the project is damaged: an object has the key '{twice}' twice")
        # Several shapes have the same parameters, and pydantic would settle for the first.
        shape = entries.get("shape")
        require(
            not isinstance(shape, dict) or "kind" in shape,
            f"the shape of '{entries.get('name')}' has no kind",
        )
        return _SPECIAL.get(str(entries["$float"]), entries) if list(entries) == ["$float"] else entries

    try:
        return json.loads(text, object_pairs_hook=revived)
    except json.JSONDecodeError as error:
        require(error.doc.lstrip().startswith("{"), "this is not a Fuzzy Studio project")
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        raise UserError(
            f"line {error.lineno}, column {error.colno}: the project is damaged ({cause})"
        ) from None
    except RecursionError:
        raise UserError("the project is damaged: it nests too deeply") from None
    except UserError:
        raise
    except ValueError:
        raise UserError("this is not a Fuzzy Studio project: it cannot be read as UTF-8 JSON") from None


@cache
def _adapter(kind: Any) -> "TypeAdapter[Any]":
    from pydantic import ConfigDict, TypeAdapter

    # Wrapped in a tuple, as a bare dataclass takes no configuration. A misspelt key must not vanish unseen.
    # The arbitrary types are a table's arrays, which are stored another way.
    wrapped: Any = GenericAlias(tuple, kind)
    return TypeAdapter(wrapped, config=ConfigDict(extra="forbid", arbitrary_types_allowed=True))


def _validated(kind: Any, content: Any, place: tuple[str, ...]) -> Any:
    from pydantic import ValidationError

    try:
        return _adapter(kind).validate_python((content,))[0]
    except ValidationError as invalid:
        error = _telling(invalid.errors(include_url=False))
    except (OverflowError, RecursionError):
        raise UserError("the project is damaged: a number is too large, or a rule nests too deeply") from None
    # pydantic names each alternative of a union that it tried; the file has no such step.
    steps = [
        str(step) for step in error["loc"][1:] if not re.match(r"[A-Z]|.*\[|(int|float|str|bool)$", str(step))
    ]
    cause = {"missing": "this is missing", "unexpected_keyword_argument": "there is no such key"}.get(
        error["type"]
    )
    cause = cause or error["msg"].removeprefix("Value error, ").replace("Input should", "this should")
    raise UserError(f"at {'.'.join([*place, *steps])}: {cause}")


def _telling(errors: "list[ErrorDetails]") -> "ErrorDetails":
    """Every alternative of a union reports its own errors. Prefer those of the one that was meant."""
    vague = ("missing", "unexpected_keyword_argument")
    mistagged = {e["loc"][:-1] for e in errors if e["type"] == "literal_error" and e["loc"][-1] == "kind"}
    # A model is a neural network if it has layers, and otherwise a system.
    mistagged |= {
        e["loc"][:-1] for e in errors if e["type"] in vague and e["loc"][-3::2] == ("system", "layers")
    }
    meant = [e for e in errors if not any(e["loc"][:end] in mistagged for end in range(len(e["loc"]) + 1))]
    if not meant:
        first = next(e for e in errors if e["loc"][-1] == "kind")
        return {**first, "msg": f"there is no kind '{first['input']}'"}
    return max(meant, key=lambda e: (e["type"] == "value_error", len(e["loc"]), e["type"] not in vague))


def _check_keys(project: Project) -> None:
    keys = [*project.designs, *project.tables, *project.runs]
    require(
        len(set(keys)) == len(keys) and all(key > 0 for key in keys),
        "each design, table and run needs a key of its own, above 0",
    )
    references = [
        ("current_design", project.current_design, "design", project.designs),
        ("current_table", project.current_table, "table", project.tables),
    ]
    for key, design in project.designs.items():
        references.append((f"designs.{key}.table", design.table, "table", project.tables))
        references.append((f"designs.{key}.run", design.run, "run", project.runs))
    references += [
        (f"runs.{key}.table", run.table, "table", project.tables) for key, run in project.runs.items()
    ]
    for name, session in project.sessions.items():
        tables, designs = session.table_fields, session.design_fields
        references += [
            (f"{name}.{field}", getattr(session, field), "table", project.tables) for field in tables
        ]
        references += [
            (f"{name}.{field}", getattr(session, field), "design", project.designs) for field in designs
        ]
    for place, key, noun, known in references:
        require(key is None or key in known, f"at {place}: there is no {noun} {key}")
