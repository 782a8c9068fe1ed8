"""What calamine does not tell of a sheet: number formats, unsaved formulas, and its size before loading."""

import re
from collections.abc import Iterator
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

from kpa_lib.sources.files import MAX_UNPACKED_BYTES
from kpa_lib.sources.tabular.grid import check_shape

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Facts(NamedTuple):
    zero_padded: dict[tuple[int, int], int]  # By row and column: 3 for the 7 that is shown as 007.
    fault: str | None = None  # It matters only on the sheet with the table.
    lists_merged_cells: bool = True  # calamine cannot for .ods.


def survey(path: Path, sheet: str | None) -> dict[str, Facts]:
    """The facts of the named sheet, or of the visible ones. One that would fill the memory is refused."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":  # An .xls file may hold a zipped theme, which misleads is_zipfile.
            return {}
    with ZipFile(path) as archive:
        is_ods = "content.xml" in archive.namelist()
        return _survey_ods(archive) if is_ods else dict(_survey_xlsx(archive, sheet))


def _survey_ods(archive: ZipFile) -> dict[str, Facts]:
    facts: dict[str, Facts] = {}
    number = width = 0
    for row in _elements(archive, "content.xml", "table-row"):
        title = row.xpath("string(ancestor::*[local-name()='table']/@*[local-name()='name'])")
        if title not in facts:  # calamine loads every sheet of an .ods file, so none is left out.
            facts[title], number, width = Facts({}, lists_merged_cells=False), 0, 0
        number, column = number + int(row.get(_ODS + "number-rows-repeated", 1)), 0
        for cell in row:
            column += int(cell.get(_ODS + "number-columns-repeated", 1))
            if has_value := any(name.endswith("value-type") for name in cell.attrib) or len(cell):
                check_shape(number, number * (width := max(width, column)))
            merged = cell.get(_ODS + "number-rows-spanned", "1") != "1"
            if merged or (cell.get(_ODS + "formula") and not has_value):
                fault = f"Row {number} has a cell merged downwards, or an unsaved formula. Save it as .xlsx."
                facts[title] = facts[title]._replace(fault=fault)
    return facts


def _survey_xlsx(archive: ZipFile, sheet: str | None) -> Iterator[tuple[str, Facts]]:
    elements = partial(_elements, archive)
    links = {link.get("Id"): link.get("Target") for link in elements("workbook.xml.rels", "Relationship")}
    codes = {code.get("numFmtId"): code.get("formatCode", "") for code in elements("styles.xml", "numFmt")}
    styles = [codes.get(xf.get("numFmtId"), "") for xfs in elements("styles.xml", "cellXfs") for xf in xfs]
    digits = {str(style): len(code) for style, code in enumerate(styles) if re.fullmatch("00+", code)}
    lengths = [sum(map(len, string.itertext())) for string in elements("sharedStrings.xml", "si")]
    # Programs that cannot calculate store nothing or 0 for a formula, and ask Excel to do it on opening.
    stale = any(calc.get("fullCalcOnLoad") in ("1", "true") for calc in elements("workbook.xml", "calcPr"))
    characters = 0
    for page in elements("workbook.xml", "sheet"):
        title = page.get("name")
        if title != sheet and (sheet or page.get("state", "visible") != "visible"):
            continue
        padded, fault, number, width = {}, None, 0, 0
        for row in elements(links[page.xpath("string(@*[local-name()='id'])")], "row"):
            number, column = int(row.get("r", number + 1)), 0
            for cell in row.iterchildren("{*}c"):
                column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
                content = {part.tag.rpartition("}")[2]: part.text for part in cell.iterchildren("{*}*")}
                kind, value = cell.get("t", "n"), content.get("v")
                if "f" in content and (stale and value == "0" or not value and kind != "str"):
                    fault = fault or (
                        f"The formula in cell {cell.get('r')} of sheet {title!r} has no saved value. "
                        "Open the workbook in Excel and save it again."
                    )
                if value and kind == "n" and cell.get("s") in digits:
                    padded[number - 1, column - 1] = digits[cell.get("s")]
                if value or kind != "n":
                    width = max(width, column)
                    check_shape(number, number * width)  # calamine fills the whole rectangle.
                    characters += lengths[int(value)] if value and kind == "s" else 0
        if characters > MAX_UNPACKED_BYTES:  # One long text can stand behind any number of cells.
            raise ValueError(f"Its cells are past the limit of {MAX_UNPACKED_BYTES:,} characters in all.")
        yield title, Facts(padded, fault)


def _elements(archive: ZipFile, part: str, tag: str) -> Iterator[Any]:
    """The elements of a part, one at a time. Programs differ in the folders and the case of its name."""
    parts = {Path(name).name.lower(): name for name in reversed(archive.namelist())}
    if name := part if part in archive.namelist() else parts.get(Path(part).name.lower()):
        for _, element in etree.iterparse(archive.open(name), tag="{*}" + tag, resolve_entities=False):
            yield element
            element.clear()


@cache
def _column(letters: str) -> int:
    return reduce(lambda number, letter: number * 26 + ord(letter) - ord("A") + 1, letters.upper(), 0)
