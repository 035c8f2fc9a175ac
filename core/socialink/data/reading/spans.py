"""The size of a workbook's sheets, before they are loaded: each cell up to the last in use takes memory."""

import re
import zipfile
from functools import reduce
from typing import IO
from xml.parsers import expat

# In an xlsx sheet, a filled row's number and a filled cell's column. The size that it states is often wrong.
_ROW = re.compile(rb'row r="(\d{1,7})"[^>]*(?<!/)>')
_CELL = re.compile(rb'c r="([A-Z]{1,3})\d+"[^>]*(?<!/)>')


def _xlsx_cells(sheet: IO[bytes]) -> int:
    height, columns, text = 1, {b"A"}, b""
    while more := sheet.read(1 << 22):
        text = text[-500:] + more
        columns.update(_CELL.findall(text))
        height = max(height, *map(int, _ROW.findall(text)), 1)
    return height * max(reduce(lambda count, letter: count * 26 + letter - 64, name, 0) for name in columns)


def _ods_cells(content: IO[bytes]) -> int:
    earlier = row = column = height = width = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal earlier, row, column, height, width
        repeats = attributes.get("table:number-rows-repeated") or attributes.get(
            "table:number-columns-repeated", ""
        )
        count = int(repeats[:12]) if repeats.isdecimal() else 1
        if tag == "table:table":
            earlier, row, height, width = earlier + height * width, 0, 0, 0
        elif tag == "table:table-row":
            row, column = row + count, 0
        elif tag.endswith("table-cell"):
            column += count
            if "office:value-type" in attributes:
                height, width = row, max(width, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)
    return earlier + height * width


def cells_spanned(workbook: zipfile.ZipFile) -> int:
    cells = 0
    for name in workbook.namelist():
        if name == "content.xml" or name.startswith("xl/worksheets/"):
            with workbook.open(name) as member:
                cells += _ods_cells(member) if name == "content.xml" else _xlsx_cells(member)
    return cells
