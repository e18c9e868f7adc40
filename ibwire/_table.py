"""Tables for a terminal. The layout never depends on the window, so a number is never cut short."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ibwire._colours import BOLD, PLAIN

_GAP = "  "


class Table(NamedTuple):
    header: list[str]  # Its first cell is the title.
    rows: list[list[str]]
    text_columns: int = 1  # Numbers follow them, and are set to the right.

    def lines(self, colour: bool = False) -> Iterator[str]:
        widths = _widths([self.header, *self.rows])
        yield from heading(self.header, widths, self.text_columns, colour)
        yield from (line(row, widths, self.text_columns) for row in self.rows)


def listing(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Columns of text, without a header."""
    widths = _widths(rows)
    return (line(row, widths, len(widths)) for row in rows)


def heading(header: Sequence[str], widths: Sequence[int], text_columns: int, colour: bool = False) -> list[str]:
    """With `line`, for a table whose rows are printed as they come."""
    rule = _GAP.join(" " * max(width, _width(title)) for title, width in zip(header, widths, strict=True))
    return [f"{BOLD * colour}{line(header, widths, text_columns)}{PLAIN * colour}", "-" * len(rule)]


def line(cells: Sequence[str], widths: Sequence[int], text_columns: int) -> str:
    padded = []
    for index, (cell, width) in enumerate(zip(cells, widths, strict=True)):
        padding = " " * (width - _width(cell))
        padded.append(cell + padding if index < text_columns else padding + cell)
    return _GAP.join(padded).rstrip()


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_width, column)) for column in zip(*rows, strict=True)]


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len  # Slow to import, and rarely needed.

    return cell_len(cell)
