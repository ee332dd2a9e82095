"""Numbers as people write them (1,5 and 1.234,5 and $1,200 and 12 %), rewritten in the plain way."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...engine.arrays import Integers
from ...engine.errors import UserError
from .cells import JOINT, NUMBER_GAPS, Cells, quote

_UNIT = r"[$€£¥₹%]"
_SPACES = " \u00a0\u202f\u2009'’"
_DRESSED = re.compile(
    rf"(?P<sign>[-+−–(]?)(?P<before>{_UNIT}?)\s?(?P<late_sign>[-−]?)"
    rf"(?P<digits>[0-9.,][0-9.,{_SPACES}]*?)(?P<exponent>[eE][-+−]?[0-9]+)?\s?(?P<after>{_UNIT}?)(?P<close>\)?)"
)
# What stands between thousands, for each decimal mark.
_GROUPING = {".": ",", ",": "."}
# The ways to write digits for each decimal mark. Groups of two are the Indian way.
_DIGITS = {
    mark: re.compile(
        rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}{_SPACES}][0-9]{{3}})+"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}})+[{group}][0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    )
    for mark, group in _GROUPING.items()
}
_PLAIN_BLOCK = {mark: re.compile(rf"[-+0-9eE{mark}\0]*") for mark in ".,"}
_PLAIN = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_MEASURE = re.compile(r"[-+−]?[0-9][0-9.,]*(\s?(?:°|[^\W\d_])[^\s0-9]{0,7})")
_SAMPLE = 200


def readings(text: str) -> dict[str, str]:
    """The plain spelling of a cell under each decimal mark that makes it a number."""
    # The length is checked first, as the pattern takes quadratic time on a long run of spaces.
    match = len(text) < 400 and _DRESSED.fullmatch(text)
    if not match or (match["sign"] == "(") != bool(match["close"]):
        return {}
    sign = "-" if match["sign"] not in ("", "+") or match["late_sign"] else ""
    exponent = (match["exponent"] or "").replace("−", "-")
    return {
        mark: sign + re.sub(rf"[^0-9{mark}]", "", match["digits"]).replace(",", ".") + exponent
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(match["digits"]) and not (exponent and _GROUPING[mark] in match["digits"])
    }


def plain_numbers(
    columns: list[Cells], lines: Integers, delimiter: str | None, points_are_decimal: bool, notes: list[str]
) -> Iterator[Cells]:
    """Each column with its numbers in the plain spelling. A workbook has no delimiter.

    1,234 can be read in two ways. The other values of its column decide, then the other columns, then the
    delimiter's custom; where that says nothing either, the user must.
    """
    columns = [_without_unit(cells, notes) for cells in columns]
    marks = {cells.name: _proven_marks(cells) for cells in columns if _is_numeric(cells)}
    in_file = set().union(*marks.values())
    remark = "Commas in numbers are read as decimal marks."
    for cells in columns:
        if cells.name not in marks:
            yield cells
            continue
        proven = marks[cells.name] or in_file
        commas = any("," in block for block in cells.blocks)
        if points_are_decimal and not commas:
            mark = "."
        elif len(proven) == 1:
            (mark,) = proven
        elif commas:
            mark = "," if delimiter == ";" and not proven else None
        else:
            mark = None if delimiter == ";" else "."
        if "," in (mark, *marks[cells.name]) and remark not in notes:
            notes.append(remark)
        yield _rewritten(cells, mark, lines, notes)


def _sample(cells: Cells) -> list[str]:
    return list(islice((cell for cell in cells if cell.lower() not in NUMBER_GAPS), _SAMPLE))


def _is_numeric(cells: Cells) -> bool:
    sample = _sample(cells)
    return 2 * sum(bool(_PLAIN.fullmatch(cell) or readings(cell)) for cell in sample) > len(sample)


def _without_unit(cells: Cells, notes: list[str]) -> Cells:
    """The column without a unit, as in "1.5 kg", that most of its cells share. Any other unit stays a stray word."""
    sample = _sample(cells)
    units = Counter(match[1] for cell in sample if (match := _MEASURE.fullmatch(cell)))
    for unit, count in units.most_common(1):
        # 1A and 2A are more likely codes than amperes.
        is_code = len(unit) == 1 and unit.isalpha() and not re.search("[.,]", "".join(sample))
        if count > max(0.8 * len(sample), 2) and not is_code:
            notes.append(f"The numbers of {quote(cells.name)} are read without their unit, {unit.strip()}.")
            ending = re.compile(rf"(?<=[0-9]){re.escape(unit)}(?=\0|$)")
            return Cells(cells.name, tuple(ending.sub("", block) for block in cells.blocks))
    return cells


def _proven_marks(cells: Cells) -> set[str]:
    """The decimal marks without which some cell would be no number."""
    proven: set[str] = set()
    for block in cells.blocks:
        for sign in ".,":
            if sign in block and not (proven and _PLAIN_BLOCK[min(proven)].fullmatch(block)):
                found = (readings(cell) for cell in block.split(JOINT) if sign in cell)
                proven.update(next((ways for ways in found if len(ways) == 1), ()))
    return proven


def _rewritten(cells: Cells, mark: str | None, lines: Integers, notes: list[str]) -> Cells:
    blocks: list[str] = []
    units: dict[str, str] = {}
    start = 0
    for block in cells.blocks:
        if mark and _PLAIN_BLOCK[mark].fullmatch(block):
            blocks.append(block.replace(",", "."))
        else:
            texts = block.split(JOINT)
            is_plain = re.compile(r"-?[0-9]+" + (rf"(?:[{mark}][0-9]+)?" if mark else "")).fullmatch
            for row, text in enumerate(texts):
                if is_plain(text):
                    texts[row] = text.replace(",", ".")
                elif ways := readings(text):
                    place = f"Line {lines[start + row]}: {quote(text)} in the column {quote(cells.name)}"
                    texts[row] = _chosen(ways, mark, place)
                    units.setdefault("".join(re.findall(_UNIT, text)), place)
            blocks.append(JOINT.join(texts))
        start += block.count(JOINT) + 1
    signs = [unit for unit in units if unit]
    if len(signs) > 1:
        raise UserError(f"{units[signs[1]]} is not in {signs[0]} like those above; give the column one unit")
    if signs:
        notes.append(f"The numbers of {quote(cells.name)} are read without their {signs[0]} sign.")
    return Cells(cells.name, tuple(blocks))


def _chosen(ways: dict[str, str], mark: str | None, place: str) -> str:
    if mark in ways:
        return ways[mark]
    spellings = sorted(set(ways.values()), key=len)
    if len(spellings) > 1:
        raise UserError(
            f"{place} could be {spellings[0]} or {spellings[1]}; save the file without thousands separators "
            f"or, if it is a decimal, add a 0 to its end"
        )
    return spellings[0]
